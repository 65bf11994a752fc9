/** A run's options, as the request that the addon takes. */

import { kinds, toAmount } from "./checks.js";
import type { Kind } from "./checks.js";
import type { Settings } from "./driver.js";
import type { Request } from "./native.js";
import type * as options from "./options.js";
import { encodeNamed } from "./values/encode.js";

type Known<Options> = Record<keyof Options, Kind>;

const LIMITS: Known<options.Limits> = {
  fuel: kinds.amount,
  memory: kinds.amount,
  timeout: kinds.amount,
  output: kinds.amount,
  operations: kinds.amount,
  written: kinds.amount,
  files: kinds.amount,
  source: kinds.amount,
  nesting: kinds.amount,
  recursion: kinds.amount,
};
const COMMON: Known<options.CommonOptions> = {
  check: kinds.boolean,
  signal: kinds.signal,
  context: kinds.any,
  approver: kinds.function,
  exact: kinds.boolean,
};
export const CALL: Known<options.CallOptions> = { ...COMMON, key: kinds.key };
export const EVAL: Known<options.EvalOptions> = { inputs: kinds.object, ...CALL, ...LIMITS };
export const ROWS: Known<options.RowsOptions> = {
  inputs: kinds.object,
  columns: kinds.texts,
  rowFuel: kinds.amount,
  ...COMMON,
  ...LIMITS,
};
export const RESUME: Known<options.ResumeOptions> = {
  tools: kinds.array,
  onOutput: kinds.function,
  ...COMMON,
  ...LIMITS,
};
export const EXEC: Known<options.ExecOptions> = { stdin: kinds.data, onOutput: kinds.function, ...CALL, ...LIMITS };
export const RUN: Known<options.RunOptions> = {
  ...EVAL,
  ...RESUME,
  stdin: kinds.data,
  argv: kinds.texts,
  fileName: kinds.text,
};

/** It copies the inputs at once, so the caller may change them while the run is under way. */
export function requestOf(
  source: string,
  given: options.RunOptions & options.RowsOptions,
  settings: Settings,
): Request {
  const { inputs, key, stdin, argv, fileName, rowFuel, onOutput, approver = settings.approver } = given;
  const limits = (Object.keys(LIMITS) as (keyof options.Limits)[]).flatMap((name): [string, string][] => {
    const amount = given[name];
    return amount === undefined ? [] : [[name, toAmount(name, amount)]];
  });
  return {
    source,
    inputs: inputs && encodeNamed(inputs, settings.maxBytes, "input"),
    ...(typeof key === "object" ? { key: key.name, caller: key.caller } : { key }),
    stdin: stdin === undefined ? undefined : Buffer.from(stdin),
    argv: argv && [...argv],
    fileName,
    limits,
    rowFuel: rowFuel?.toString(),
    streams: onOutput !== undefined,
    asks: approver !== undefined,
  };
}
