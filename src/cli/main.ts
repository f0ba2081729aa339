#!/usr/bin/env node
/** The program's help, which the build works out. Undefined when run from source. */
declare const BUILT_HELP: string | undefined;

// A reader such as `head` may close the pipe early; that is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(`fewdim: cannot write to standard output: ${error.message}\n`);
  process.exit(error.code === "EPIPE" ? 0 : 2);
});

if (typeof BUILT_HELP !== "string") {
  await (await import("./program.ts")).runProgram();
} else if (process.argv.length === 3 && ["--help", "-h"].includes(process.argv[2])) {
  // Declaring every command takes most of Node's own start again, and the overview needs only their names.
  process.stdout.write(BUILT_HELP);
} else {
  const { createRequire } = await import("node:module");
  await createRequire(import.meta.url)("./cli-program.cjs").runProgram();
}

export {};
