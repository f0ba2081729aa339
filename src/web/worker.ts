import exp from "@stdlib/math-base-special-exp";
import log from "@stdlib/math-base-special-ln";
import { InputError } from "../numeric/errors.ts";
import type { Progress } from "../passes/task.ts";
import { type Jobs, jobs } from "./jobs.ts";

export type Reply = { progress: Progress } | { value: unknown } | { error: string; isInputError: boolean };

// Engines round these two differently in the last bit, which is enough to lead a search to another local optimum.
// These are fdlibm's, as Node 20's are. The worker's Math is the app's own, so nothing else is affected.
Object.assign(Math, { exp, log });

const reply = (message: Reply): void => postMessage(message);

addEventListener("message", async ({ data: { job, input } }: MessageEvent<{ job: keyof Jobs; input: never }>) => {
  try {
    reply({ value: await jobs[job](input, { onProgress: (progress) => reply({ progress }) }) });
  } catch (error) {
    reply({ error: error instanceof Error ? error.message : String(error), isInputError: error instanceof InputError });
  }
});
