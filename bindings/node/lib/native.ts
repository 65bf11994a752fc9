/** The addon that `src` builds. Every `Buffer` named `value`, `arguments`, `inputs` or `answer` is an encoded value. */

import { ChangeSetError, InputError, InternalError, PolicyError } from "./errors.js";
import { addon, platform } from "./files.js";
import type * as reports from "./reports.js";

type Encoded<T> = Omit<T, "arguments"> & { arguments: Buffer };

export type Waiting = Encoded<reports.Waiting>;

export interface Outcome {
  status: reports.Status;
  value?: Buffer;
  valueError?: string;
  repr?: string;
  stdout: Buffer;
  stderr: Buffer;
  displays: reports.Display[];
  error?: reports.Problem;
  usage: reports.Usage;
  changes: reports.Changes;
  effects: Encoded<reports.Effect>[];
  replayed: boolean;
  suspended?: Buffer;
  waiting?: Waiting;
}

export interface Rows {
  status: reports.Status;
  rows: Buffer;
  error?: reports.Problem;
  usage: reports.Usage;
}

export interface Request {
  source: string;
  modulePath?: string;
  moduleBinary?: Uint8Array;
  inputs?: Buffer;
  key?: string;
  caller?: string;
  stdin?: Uint8Array;
  argv?: string[];
  fileName?: string;
  limits?: [string, string][];
  rowFuel?: string;
  resumption?: { suspended: Uint8Array; answer: Buffer; error?: string };
  streams: boolean;
  asks: boolean;
}

export type Call = { kind: "call"; id: number; name: string; arguments: Buffer; idempotencyKey: string };
export type Question = { kind: "question"; id: number } & Encoded<Omit<reports.Question, "signal" | "context">>;

export type Event<T> =
  | Call
  | Question
  | { kind: "output"; channel: reports.Channel; bytes: Buffer }
  | { kind: "withdrawn"; id: number }
  | { kind: "done"; result: T };

export type Reply =
  | { kind: "value"; value: Buffer }
  | { kind: "unusable" }
  | { kind: "failed" | "threw"; message: string; uncertain: boolean }
  | { kind: "invalid"; message: string }
  | { kind: "decided"; approved: boolean }
  | { kind: "pending" };

export interface Run<T = Outcome> {
  next(): Promise<Event<T>>;
  cancel(): void;
  abandon(): Promise<void>;
  answer(id: number, reply: Reply): void;
}

export interface ToolFields {
  name: string;
  description: string;
  schema: string;
  returns?: string;
  readOnly: boolean;
  ask: boolean;
  awaited: boolean;
  timeout?: number;
}

export type Tool = { readonly tool: unique symbol };
export type Formula = { readonly formula: unique symbol };

export type Prepared =
  | { kind: "formula"; formula: Formula; names: string[] }
  | { kind: "mistake"; status: reports.Status; error: reports.Problem; line?: number; column?: number };

export interface Fetched {
  id: string;
  changes: reports.Change[];
  mounts: string;
  expires: number;
  set: {
    diff(): Promise<Buffer>;
    apply(
      paths: string[] | undefined,
      includesProtected: boolean,
    ): Promise<Record<"applied" | "held" | "pending", reports.Change[]>>;
    discard(): Promise<void>;
  };
}

export interface Programs {
  run(request: Request, tools: Tool[]): Run;
  call(request: Request): Run;
  close(): Promise<void>;
}

export interface Session extends Programs {
  dump(): Promise<{ bytes: Buffer; unportable: string[] }>;
  fork(): Promise<Session>;
  reset(): Promise<void>;
  usage(): reports.Usage;
  changeSet(): string | null;
}

export interface Sandbox extends Programs {
  memory(): number;
  timeout(): number;
  eval(request: Request, formula: Formula | undefined): Run;
  evalRows(request: Request, formula: Formula | undefined, columns: string[], batches: Buffer[]): Run<Rows>;
  prepare(source: string, names: string[] | undefined): Promise<Prepared>;
  session(): Session;
  load(saved: Uint8Array, asks: boolean): Run<Session>;
  waiting(suspended: Uint8Array): Promise<Waiting>;
  changeSets(): Promise<Fetched[]>;
  changeSet(id: string): Promise<Fetched>;
  prompt(tools: Tool[]): Promise<string>;
  toolStubs(tools: Tool[]): Promise<string>;
  exposure(): Promise<{ boundaries: [string, string[]][]; warnings: string[]; text: string }>;
  mounts(): string;
  warmUp(): Promise<void>;
}

export interface PolicyOptions {
  file?: string;
  data: string;
  runtime?: string;
  overrides: string;
  hosts: string[];
  folder: string;
  worker: string;
}

interface Addon {
  Tool: new (fields: ToolFields) => Tool;
  Sandbox: {
    open(
      policy: PolicyOptions,
      tools: Tool[],
      audit: ((record: string) => string | undefined) | undefined,
      jit: boolean,
      cache: string | undefined,
    ): Promise<Sandbox>;
  };
}

let loaded: Addon | undefined;

/** It is loaded on first use, so that importing the types and the errors needs no native code. */
export function load(): Addon {
  if (loaded) return loaded;
  const module = { exports: {} };
  try {
    process.dlopen(module, addon);
  } catch (cause) {
    throw new InternalError(`cannot load fuelbox's build for ${platform}: ${(cause as Error).message}`, { cause });
  }
  return (loaded = module.exports as Addon);
}

const CLASSES = { policy: PolicyError, input: InputError, conflict: ChangeSetError, internal: InternalError };

/** The package's own error for one of the addon's. */
export function translate(error: unknown): unknown {
  if (!(error instanceof Error) || !("code" in error) || error.code !== "GenericFailure") return error;
  const [, kind, message] = /^(policy|input|conflict|internal): (.*)$/s.exec(error.message) ?? [];
  return new CLASSES[(kind ?? "internal") as keyof typeof CLASSES](message ?? error.message);
}

/** Calls the addon once `target` is ready. */
export async function use<T, R>(target: T | Promise<T>, action: (ready: T) => R | Promise<R>): Promise<R> {
  try {
    return await action(await target);
  } catch (error) {
    throw translate(error);
  }
}
