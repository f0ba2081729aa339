import type { Random } from "../../numeric/random.ts";
import type { Task } from "../../passes/task.ts";

/** Memory that is used again and again: fresh pages cost more than the arithmetic on them, and pile up as garbage. */
export class Store {
  private buffer = new ArrayBuffer(0);

  floats(length: number): Float32Array {
    return new Float32Array(this.reserve(4 * length), 0, length);
  }

  /** Zeroed. */
  doubles(length: number): Float64Array {
    return new Float64Array(this.reserve(8 * length), 0, length).fill(0);
  }

  // Pages that are never touched take no memory, so the margin is free.
  private reserve(bytes: number): ArrayBuffer {
    if (this.buffer.byteLength < bytes) this.buffer = new ArrayBuffer(2 * bytes);
    return this.buffer;
  }
}

/** What all the steps of one recovery share. */
export interface Workshop {
  readonly task: Task;
  readonly random: Random;
  /** For the Jacobians of a point and of a trial step from it. */
  readonly jacobians: readonly [Store, Store];
  readonly curvature: Store;
}

export function createWorkshop(task: Task, random: Random): Workshop {
  return { task, random, jacobians: [new Store(), new Store()], curvature: new Store() };
}
