/** Checking arguments, since a misspelt limit or approver would otherwise pass in silence. */

import { fileURLToPath } from "node:url";
import { inspect, types } from "node:util";

import { InputError } from "./errors.js";

/** A test of an option's value, and what it looks for in words. */
export type Kind = readonly [test: (value: unknown) => boolean, wanted: string];

const isText = (value: unknown): value is string => typeof value === "string";
const isPath = (value: unknown): boolean => isText(value) || value instanceof URL;

/** Also one from another realm, such as a test runner's. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export const kinds = {
  any: [() => true, "anything"],
  amount: [(it) => isText(it) || typeof it === "number" || typeof it === "bigint", "a number or a string"],
  array: [Array.isArray, "an array"],
  boolean: [(it) => typeof it === "boolean", "true or false"],
  bytes: [types.isUint8Array, "a Uint8Array"],
  data: [(it) => isText(it) || types.isUint8Array(it), "a string or a Uint8Array"],
  module: [(it) => isPath(it) || types.isUint8Array(it), "a path or a Uint8Array"],
  folders: [
    (it) => isPath(it) || ((Array.isArray(it) || isPlainObject(it)) && Object.values(it).every(isPath)),
    "a path, or an array or object of paths",
  ],
  function: [(it) => typeof it === "function", "a function"],
  key: [
    (it) => isText(it) || (isPlainObject(it) && isText(it.name) && isText(it.caller)),
    "a string, or an object with a name and a caller",
  ],
  names: [(it) => isText(it) || (Array.isArray(it) && it.every(isText)), "a string or an array of strings"],
  number: [(it) => typeof it === "number", "a number"],
  object: [isPlainObject, "a plain object"],
  path: [isPath, "a path"],
  policy: [(it) => isPath(it) || isPlainObject(it), "a path or a plain object"],
  schema: [(it) => isPlainObject(it) || "~standard" in Object(it), "JSON Schema, or a schema of a library such as Zod"],
  signal: [(it) => typeof (it as Partial<AbortSignal> | null)?.aborted === "boolean", "an AbortSignal"],
  sink: [
    (it) => isPath(it) || (typeof it === "function" && !types.isAsyncFunction(it)),
    "a path or a plain function, since the run waits for each record",
  ],
  text: [isText, "a string"],
  texts: [(it) => Array.isArray(it) && it.every(isText), "an array of strings"],
} satisfies Record<string, Kind>;

export function checkKind(name: string, value: unknown, [test, wanted]: Kind): void {
  if (!test(value)) {
    const shown = inspect(value, { depth: 0, maxArrayLength: 3, maxStringLength: 40, breakLength: Infinity });
    throw new TypeError(`${name} must be ${wanted}, not ${shown}`);
  }
  const texts: unknown[] = Array.isArray(value) ? value : [value];
  // On its way to UTF-8 such a string would be changed, and two keys or paths could become one.
  if (test !== kinds.any[0] && texts.some((text) => isText(text) && !text.isWellFormed())) {
    throw new InputError(`${name} holds a lone surrogate, which is no text`);
  }
}

/** An option that is `undefined` counts as absent. */
export function checkOptions(owner: string, options: unknown, known: Readonly<Record<string, Kind>>): void {
  checkKind(`the options of ${owner}`, options, kinds.object);
  for (const [name, value] of Object.entries(options as object)) {
    const kind = Object.hasOwn(known, name) ? known[name] : undefined;
    if (!kind) throw new TypeError(`${owner} has no option "${name}"; it has ${Object.keys(known).join(", ")}`);
    if (value !== undefined) checkKind(name, value, kind);
  }
}

export function toPath(path: string | URL): string {
  return isText(path) ? path : fileURLToPath(path);
}

/** A lone string is one name. */
export function toList(names: string | readonly string[] = []): string[] {
  return isText(names) ? [names] : [...names];
}

/** As a policy file would have it, where a bare time is in seconds. */
export function toAmount(name: string, amount: number | bigint | string): string {
  const isBareTime = name === "timeout" && (!isText(amount) || /\d\s*$/.test(amount));
  return isBareTime ? `${String(amount).trim()}ms` : String(amount);
}
