/** The options of a sandbox and of its runs. A name that is not among them is a `TypeError`. */

import type { Channel, Question } from "./reports.js";
import type { PENDING, Tool } from "./tools/definition.js";

/** A path, or a `file:` URL. */
export type Path = string | URL;

/** One folder, several, or an object from the path that code sees to the folder. */
export type Folders = Path | readonly Path[] | Readonly<Record<string, Path>>;

/** A number, or text with a unit as in a policy file, such as `"64MiB"`. */
export type Amount = number | bigint | string;

/** Only `true` approves, and `PENDING` suspends the run. If it throws, the run stops and rejects with that error. */
export type Approver = (question: Question) => boolean | typeof PENDING | PromiseLike<boolean | typeof PENDING>;

/** How a sandbox is set up. The other options override the single values of `policy`, and extend its lists. */
export interface SandboxOptions {
  /** A policy file, or an object with the same keys and units. */
  policy?: Path | Readonly<Record<string, unknown>>;
  /** `"cpython"` runs programs in CPython, with NumPy, pandas and matplotlib, and higher default limits. */
  runtime?: "builtin" | "cpython";
  /** `"formula"` lets expressions use fields, methods, comprehensions and pure functions. */
  syntax?: "basic" | "formula";
  /** Builtins and read-only tools that expressions may call, besides the policy's. */
  functions?: string | readonly string[];
  /** Python source, whose public functions expressions may call. */
  definitions?: string;
  /** Folders that code may read. The first of `read`, `write` and `review` is the working directory. */
  read?: Folders;
  /** Folders whose changes are committed if a run succeeds. */
  write?: Folders;
  /** Folders whose changes wait in a change set. */
  review?: Folders;
  /** Functions that programs may call. */
  tools?: readonly Tool[];
  /** Commands besides `read_file` and `write_file`, such as `delete_file` and `http_get`. */
  allowCommands?: string | readonly string[];
  /** Where HTTP may go, each as `[SCHEME://]HOST[:PORT]`. */
  allowHosts?: string | readonly string[];
  /** Commands and tools, or `protected_write`, that go ahead only when the approver says so. */
  ask?: string | readonly string[];
  /** Without one, the answer is no. */
  approver?: Approver;
  /** The fuel of a run. */
  fuel?: Amount;
  /** The memory of a run, in bytes. */
  memory?: Amount;
  /** The time of a run, in milliseconds, or as text such as `"2s"`. */
  timeout?: number | string;
  /** A file to append the audit log to, or a plain function. If that throws, the record's effect does not happen. */
  audit?: Path | ((record: Record<string, unknown>) => void);
  /** Is told of what a tool threw, unless that was a `ToolError`. By default it becomes a process warning. */
  onToolError?: (error: unknown, tool: string) => unknown;
  /** The folder for keys and change sets, in place of the user's state folder. */
  state?: Path;
  /** Whether the interpreter runs in a worker process that the kernel confines. */
  isolate?: boolean;
  /** Turn it off where the process may not map executable memory. */
  jit?: boolean;
  /** The folder for the interpreter's native code, in place of the user's cache folder. */
  cache?: Path;
  /** Whether every `int` comes out as a `bigint`, and every `dict` as a `Map`, in the values of outcomes. */
  exact?: boolean;
}

/** Limits for one run. They can only lower the policy's. */
export interface Limits {
  fuel?: Amount;
  memory?: Amount;
  /** In milliseconds, or as text such as `"2s"`. */
  timeout?: number | string;
  output?: Amount;
  operations?: Amount;
  written?: Amount;
  files?: Amount;
  source?: Amount;
  nesting?: Amount;
  recursion?: Amount;
}

/** What every kind of run takes. */
export interface CommonOptions {
  /** With `false`, a run that fails gives its outcome, in place of rejecting. */
  check?: boolean;
  /** Stops the run and discards its writes, unless its commit has been decided. */
  signal?: AbortSignal;
  /** Handed to the tools and the approver. Code never sees it. */
  context?: unknown;
  /** In place of the sandbox's. */
  approver?: Approver;
  /** In place of the sandbox's. */
  exact?: boolean;
}

/** The options of `call`. */
export interface CallOptions extends CommonOptions {
  /** Makes it safe to retry. `caller` scopes the key to one of your users. */
  key?: string | { name: string; caller: string };
}

/** The options of `eval`. */
export interface EvalOptions extends CallOptions, Limits {
  /** Variables. */
  inputs?: object;
}

/** The options of `evalRows`. */
export interface RowsOptions extends Omit<EvalOptions, "key"> {
  /** The names of the cells, if each row is an array. */
  columns?: readonly string[];
  /** The most fuel that one row may burn. */
  rowFuel?: Amount;
}

/** The options of `resume`. */
export interface ResumeOptions extends CommonOptions, Limits {
  /** Tools for this run alone. */
  tools?: readonly Tool[];
  /** Is given what the code prints, as it does. The run waits for a promise, within its time, and stops at an error. */
  onOutput?: (channel: Channel, text: string) => unknown;
}

/** The options of `run`. */
export interface RunOptions extends EvalOptions, ResumeOptions {
  stdin?: string | Uint8Array;
  /** All of `sys.argv`, starting with the program's name. */
  argv?: readonly string[];
  /** What tracebacks call the code. */
  fileName?: string;
}

/** The options of `exec`. */
export type ExecOptions = Omit<RunOptions, "inputs" | "tools" | "argv" | "fileName">;
