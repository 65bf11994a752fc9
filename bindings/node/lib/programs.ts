/** What a sandbox and a session can both do. */

import { types } from "node:util";

import { checkKind, checkOptions, kinds, toPath } from "./checks.js";
import { drive } from "./driver.js";
import type { Settings } from "./driver.js";
import { ToolError } from "./errors.js";
import * as native from "./native.js";
import type { CallOptions, ExecOptions, ResumeOptions, RunOptions } from "./options.js";
import { Outcome, throwIfFailed } from "./outcome.js";
import { CALL, EXEC, RESUME, RUN, requestOf } from "./request.js";
import { compile } from "./tools/compiled.js";
import type { CompiledTool } from "./tools/compiled.js";
import { encode, encodeNamed } from "./values/encode.js";

/** Runs programs and commands. Each method rejects with a `RunError` if its run fails, unless `check` is `false`. */
export abstract class Programs implements AsyncDisposable {
  readonly #target: Promise<native.Programs>;
  /** @internal */
  readonly settings: Settings;

  /** @internal */
  constructor(target: Promise<native.Programs>, settings: Settings) {
    // Whoever uses it next is told why it could not be opened.
    target.catch(() => {});
    this.#target = target;
    this.settings = settings;
    Object.defineProperty(this, "settings", { enumerable: false });
  }

  /**
   * Runs a program.
   *
   * ```js
   * const { stdout } = await sandbox.run("print(name.upper())", { inputs: { name: "Ada" } });
   * ```
   */
  async run<T = unknown>(code: string, options: RunOptions = {}): Promise<Outcome<T>> {
    checkKind("the code", code, kinds.text);
    checkOptions("run", options, RUN);
    return this.#start(requestOf(code, options, this.settings), options);
  }

  /**
   * Runs a WASI program, given as the path of a `.wasm` file or as its bytes. Its writes reach the mounts only if its
   * exit status is 0.
   *
   * ```js
   * const { stdout } = await sandbox.exec("js.wasm", ["-e", "console.log(6 * 7)"]);
   * ```
   */
  async exec(
    module: string | URL | Uint8Array,
    args: readonly string[] = [],
    options: ExecOptions = {},
  ): Promise<Outcome<undefined>> {
    checkKind("the module", module, kinds.module);
    checkKind("the arguments", args, kinds.texts);
    checkOptions("exec", options, EXEC);
    const given = types.isUint8Array(module) ? { moduleBinary: Buffer.from(module) } : { modulePath: toPath(module) };
    return this.#start({ ...requestOf("", { ...options, argv: args }, this.settings), ...given }, options);
  }

  /**
   * Goes on with a suspended run. The answer is `true` or `false` for an approval, or else a tool's result or its
   * `ToolError`. A session must be new, or have done nothing since the pause.
   *
   * ```js
   * const { value } = await sandbox.resume(outcome.suspended, true);
   * ```
   */
  async resume<T = unknown>(suspended: Uint8Array, answer: unknown, options: ResumeOptions = {}): Promise<Outcome<T>> {
    checkKind("a suspended run", suspended, kinds.bytes);
    checkOptions("resume", options, RESUME);
    const error = answer instanceof ToolError ? answer.message : undefined;
    const encoded = encode(error ?? answer, this.settings.maxBytes, "the answer");
    const resumption = { suspended, answer: encoded, error };
    return this.#start({ ...requestOf("", options, this.settings), resumption }, options);
  }

  /**
   * Carries out a command, or calls a tool, without the interpreter.
   *
   * ```js
   * const { value } = await sandbox.call("read_file", { path: "notes.txt" });
   * ```
   */
  async call<T = unknown>(command: string, args: object = {}, options: CallOptions = {}): Promise<Outcome<T>> {
    checkKind("the command", command, kinds.text);
    checkKind("the arguments", args, kinds.object);
    checkOptions("call", options, CALL);
    const inputs = encodeNamed(args, this.settings.maxBytes, "argument");
    const request = { ...requestOf(command, options, this.settings), inputs };
    return finish(this.#target, (target) => target.call(request), this.settings, options);
  }

  /** Frees it now, and not when it is collected. Runs under way go on to their end, and so do a sandbox's sessions. */
  async close(): Promise<void> {
    await this.#target.then(
      (target) => target.close(),
      () => {},
    );
  }

  /** `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #start<T>(request: native.Request, options: ResumeOptions): Promise<Outcome<T>> {
    const added = compile(options.tools);
    const natives = added.map((tool) => tool.native);
    return finish(this.#target, (target) => target.run(request, natives), this.settings, options, added);
  }
}

/** @internal */
export async function finish<Target, T>(
  target: Promise<Target>,
  start: (target: Target) => native.Run,
  settings: Settings,
  options: ResumeOptions,
  added: CompiledTool[] = [],
): Promise<Outcome<T>> {
  const tools = [...settings.tools, ...added];
  const { check = true, exact = settings.exact } = options;
  const raw = await native.use(target, (ready) => drive(start(ready), { ...settings, tools }, options));
  const outcome = new Outcome<T>(raw, exact, check);
  if (check) throwIfFailed(outcome, options.signal);
  return outcome;
}
