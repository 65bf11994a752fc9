/** The plain data that runs report. */

/** How a run ended. */
export type Status = "ok" | "error" | "blocked" | "limit" | "conflict" | "cancelled" | "suspended";

/** Where code prints. */
export type Channel = "stdout" | "stderr";

/** What was used of each limit. Equal runs have equal usage, apart from `time`. */
export interface Usage {
  fuel: number;
  /** The peak, in bytes. */
  memory: number;
  operations: number;
  output: number;
  written: number;
  files: number;
  /** Milliseconds, less the wait for approval. */
  time: number;
}

/** The limit that ended a run. */
export interface Limit {
  scope: "run" | "session" | "tool" | "wasi";
  /** Its key in that part of the policy, such as `fuel` or `result_size`. */
  name: string;
  tool?: string;
}

/** A refusal by the policy. */
export interface Denial {
  /** What stood in the way, as the audit log names it, such as `read-only` or `hidden:.env`. */
  rule: string;
  reason: string;
  /** The change of settings that would allow it, if there is one. */
  remedy?: string;
}

/** Why a run, or one of its rows, did not succeed. */
export interface Problem {
  /** The exception's class. For a limit, its key in the policy, such as `fuel`. */
  kind: string;
  message: string;
  traceback?: string;
  exitCode?: number;
  limit?: Limit;
  denial?: Denial;
}

/** One file or folder that a run changed. */
export interface Change {
  /** As code sees it. */
  path: string;
  kind: "created" | "modified" | "removed";
  directory: boolean;
  size: number;
  /** The rule that protects this path. */
  protected?: string;
}

/** What became of a run's writes. */
export interface Changes {
  committed: Change[];
  /** Those that wait for review in `changeSet`. */
  pending: Change[];
  discarded: Change[];
  changeSet?: string;
  /** A sentence that says what the run's listings left out, if anything. Show it to whoever relies on the result. */
  omissions?: string;
}

/** A call of a tool with effects, or an HTTP request that may change something. A failed run does not undo it. */
export interface Effect {
  name: string;
  arguments: Record<string, unknown>;
  idempotencyKey: string;
  status: "completed" | "reused" | "failed" | "unknown" | "pending";
}

/** A picture or a table that a program showed. */
export interface Display {
  mediaType: "image/png" | "image/jpeg" | "text/plain";
  /** What a file of that type would hold. Text is in UTF-8. */
  data: Buffer;
}

/** What code wants to do. If it is approved, exactly this is done. */
export interface Question {
  /** The command or tool. */
  name: string;
  arguments: Record<string, unknown>;
  /** The rule that protects the path, if that is a reason for asking. */
  protected?: string;
  /** Whether an earlier run under the same key did it, so that approving only releases the recorded result. */
  replayed: boolean;
  /** The whole question, with every character that could mislead a reader spelt out. */
  text: string;
  /** The run's `context`. */
  context: unknown;
  /** It is aborted if the run stops before the answer. */
  signal: AbortSignal;
}

/** What a suspended run waits for. */
export interface Waiting {
  /** An approval is answered with `true` or `false`, and a tool's call with its result or a `ToolError`. */
  kind: "approval" | "result";
  /** The command or tool. */
  name: string;
  arguments: Record<string, unknown>;
  /** For an approval: the rule that protects the path, if that is a reason for asking. */
  protected?: string;
  /** For a result: the key that the tool was given. */
  idempotencyKey?: string;
  /** All of this, safe to show. */
  text: string;
}

/** A host folder, and where code finds it. */
export interface Mount {
  path: string;
  at: string;
  mode: "read" | "write" | "review";
}
