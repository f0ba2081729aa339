/** Running programs outside the checkout, with none of its tools on the path. */
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";

export const NODES = process.env.FEWDIM_NODES?.split(delimiter) ?? [process.execPath];
export const LONG = 1_200_000;

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(path$|node_env$|vitest|fewdim_|npm_(package|lifecycle|config_local_prefix))/i.test(name),
);
const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const env = { ...Object.fromEntries(inherited), PATH: folders.join(delimiter) };

export function run(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: "utf8", timeout: LONG });
  expect(status, `${program} ${args.join(" ")}\n${error ?? ""}${stdout}${stderr}`).toBe(0);
  return { stdout, stderr };
}

/** npm's own script runs without a shell on every system; npm and npx both say where it is. */
export const npm = (cwd, ...args) => run(cwd, process.execPath, process.env.npm_execpath, ...args);

/** A new git repository with the working tree's files, so that uncommitted changes are checked too. */
export function freshRepository(folder) {
  mkdirSync(folder, { recursive: true });
  const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0");
  for (const file of files.filter((name) => existsSync(name))) cpSync(file, join(folder, file));
  run(folder, "git", "init");
  run(folder, "git", "add", ".");
  run(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy");
  return folder;
}
