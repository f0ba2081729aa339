/** Runs the examples in the manual, and follows its links. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "./table/helpers.ts";

const FENCE = /^ *```(\w*)\n([\s\S]*?)^ *```$/gm;
const PAGES = [...readdirSync("."), ...readdirSync("docs").map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

const { folder: root } = temporaryFolder();
mkdirSync(join(root, "node_modules"));
symlinkSync(resolve("."), join(root, "node_modules", "fewdim"), "junction");

const read = (page) => readFileSync(page, "utf8").replaceAll("\r\n", "\n");
const prose = (page) => read(page).replace(FENCE, "");

/** The commands of a pipeline, each as its words, and the file after `>`. */
function parseLine(line) {
  const commands = [[]];
  let target: string | undefined;
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g);
  const unquoted = (word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
  for (let word = words.shift(); word && !word.startsWith("#"); word = words.shift()) {
    if (word === "|") commands.push([]);
    else if (word === ">") target = unquoted(words.shift());
    else commands.at(-1).push(unquoted(word));
  }
  return { commands, target };
}

async function runNode(args, cwd, { input = "", isServer = false } = {}) {
  const child = spawn(process.execPath, args, { cwd, timeout: 150_000 });
  const [stdout, stderr] = [[], []];
  child.stdout.on("data", (chunk) => stdout.push(chunk));
  child.stderr.on("data", (chunk) => stderr.push(chunk));
  child.stdin.on("error", () => {}).end(input);
  if (isServer) child.stdout.once("data", () => child.kill());
  const [status] = await once(child, "close");
  const context = `${args.join(" ")}\n${Buffer.concat(stderr)}`;
  if (isServer) expect(String(stdout[0]), context).toMatch(/^http:/);
  else expect(status, context).toBe(0);
  return Buffer.concat(stdout);
}

async function runLine(line, cwd) {
  const { commands, target } = parseLine(line);
  let input = Buffer.alloc(0);
  // The rest of a pipeline, such as `| head`, is not ours to test.
  for (const [program, ...args] of commands) {
    if (program !== "fewdim") return;
    const isServer = args[0] === "ui" && !args.includes("--help");
    input = await runNode([resolve("dist/cli.js"), ...args, ...(isServer ? ["--port", "0"] : [])], cwd, {
      input,
      isServer,
    });
  }
  if (target) writeFileSync(join(cwd, target), input);
}

function examplesOf(page) {
  const text = read(page);
  return [...text.matchAll(FENCE)].flatMap(({ 1: language, 2: code, index }) => {
    if (language === "js") return [{ name: `script at line ${text.slice(0, index).split("\n").length}`, code }];
    if (language !== "sh") return [];
    const lines = code.replaceAll("\\\n", " ").match(/^ *fewdim\b.*/gm) ?? [];
    return lines.map((line) => ({ name: line.trim(), line }));
  });
}

function anchorsOf(page) {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || !target.endsWith(".md") || anchorsOf(target).includes(anchor));
}

describe.each(PAGES)("%s", (page) => {
  const cwd = join(root, page);
  mkdirSync(cwd, { recursive: true });

  for (const { name, line, code } of examplesOf(page)) {
    test(name, async () => {
      if (line) return runLine(line, cwd);
      writeFileSync(join(cwd, "example.mjs"), code);
      await runNode(["example.mjs"], cwd);
    });
  }

  test("links lead somewhere", () => {
    const text = prose(page).replace(/`[^`\n]*`/g, "");
    const links = [...text.matchAll(/\]\(([^\s)]+)|\b(?:src|href)="([^"]+)"/g)].map(([, link, tag]) => link ?? tag);
    expect(links.filter((link) => !/^\w+:/.test(link) && !leadsSomewhere(page, link))).toEqual([]);
  });
});
