/** Work on rows in memory that is not a sum, such as one fold's search. Another thread may do it, with the same result. */
import type { Task } from "./task.ts";

/** Its input and output must survive structured cloning. */
export interface Errand<Input, Output> {
  /** Unique; a worker finds the errand by it. */
  readonly name: string;
  run(input: Input, task: Task): Promise<Output>;
}

export type AnyErrand = Errand<never, unknown>;

/** Waits for a result, or works it out if no other thread has. */
export type Later<Output> = () => Promise<Output>;

/** Gives an errand to an idle thread. Null if there is none, or it would not pay. */
export type Delegate = <Input, Output>(errand: Errand<Input, Output>, input: Input, task: Task) => Later<Output> | null;

/** Takes the last first, since the first are the ones that other threads were offered. */
export async function inTurn<Output>(results: readonly Later<Output>[]): Promise<Output[]> {
  const outputs: Output[] = [];
  for (const result of results.toReversed()) outputs.unshift(await result());
  return outputs;
}
