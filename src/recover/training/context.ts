import { BufferPool } from "../../numeric/buffer-pool.ts";
import type { Random } from "../../numeric/random.ts";
import type { Task } from "../../passes/task.ts";

/** What all the steps of one recovery share. */
export interface Context {
  readonly task: Task;
  readonly random: Random;
  /** For the Jacobians and the curvature. */
  readonly buffers: BufferPool;
}

export function createContext(task: Task, random: Random): Context {
  return { task, random, buffers: new BufferPool() };
}
