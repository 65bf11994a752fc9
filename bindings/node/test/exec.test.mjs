import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { CodeError, InputError, Sandbox } from "fuelbox";

import { execute, folder, root } from "./support.mjs";

const shell = path.join(folder(), "shell.wasm");
const source = path.join(root, "../../tests/wasi/programs/shell.rs");
await execute("rustc", ["--edition=2024", "--target=wasm32-wasip1", "-o", shell, source]);

test("a module is a path, a URL or bytes", async () => {
  const sandbox = new Sandbox({ write: folder() });
  assert.equal((await sandbox.exec(shell, ["stdin", "write a 1"], { stdin: "é" })).stdout, "é");
  assert.equal((await sandbox.session().exec(pathToFileURL(shell), ["cat a"])).stdout, "1");
  assert.equal((await sandbox.exec(readFileSync(shell), ["args"])).stdout, "program.wasm\nargs\n");
});

test("each failure of a program has its error", async () => {
  const sandbox = new Sandbox();
  assert.equal((await sandbox.exec(shell, ["exit 3"], { check: false })).error.exitCode, 3);
  await assert.rejects(sandbox.exec(shell, ["panic"]), CodeError);
  await assert.rejects(sandbox.exec(shell, ["spin"], { fuel: 1e6 }), { name: "LimitError" });
  await assert.rejects(sandbox.exec("missing.wasm"), InputError);
  await assert.rejects(sandbox.exec(shell, "echo"), /the arguments/);
  const { error } = await new Sandbox({ policy: { wasi: { size: 10 } } }).exec(shell, [], { check: false });
  assert.deepEqual([error.limit.scope, error.limit.name], ["wasi", "size"]);
});

test("code calls the policy's programs", async () => {
  const sandbox = new Sandbox({ policy: { programs: { sh: { module: shell } } } });
  assert.equal((await sandbox.run("sh(['echo hello'])['stdout']")).value, "hello\n");
});
