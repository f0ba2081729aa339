import type { Values } from "../options/schema.ts";
import type { TASK_OPTIONS } from "./options.ts";

export interface Progress {
  /** What is being done, in a few words. */
  readonly stage: string;
  /** How much of the stage is done, from 0 to 1, if that is known. */
  readonly fraction?: number;
}

export type TaskOptions = Values<typeof TASK_OPTIONS, { onProgress: (progress: Progress) => void }>;

const MILLISECONDS_BETWEEN_YIELDS = 100;

/** Lets a long computation report progress and be cancelled. */
export class Task {
  private readonly options: TaskOptions;
  private lastYield = performance.now();
  private stage = "";

  constructor(options: TaskOptions = {}) {
    this.options = options;
  }

  begin(stage: string): void {
    this.stage = stage;
    this.options.onProgress?.({ stage });
  }

  /** Await this often. It throws if the task was cancelled, and lets timers and signals fire now and then. */
  async checkpoint(fraction?: number): Promise<void> {
    if (performance.now() - this.lastYield > MILLISECONDS_BETWEEN_YIELDS) {
      this.options.onProgress?.({ stage: this.stage, fraction });
      await new Promise((resolve) => setTimeout(resolve));
      this.lastYield = performance.now();
    }
    this.options.signal?.throwIfAborted();
  }
}
