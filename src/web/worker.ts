import { InputError } from "../numeric/errors.ts";
import type { Progress } from "../passes/task.ts";
import { type Jobs, jobs } from "./jobs.ts";

export type Reply = { progress: Progress } | { value: unknown } | { error: string; isInputError: boolean };

const reply = (message: Reply): void => postMessage(message);

addEventListener("message", async ({ data: { job, input } }: MessageEvent<{ job: keyof Jobs; input: never }>) => {
  try {
    reply({ value: await jobs[job](input, { onProgress: (progress) => reply({ progress }) }) });
  } catch (error) {
    reply({ error: error instanceof Error ? error.message : String(error), isInputError: error instanceof InputError });
  }
});
