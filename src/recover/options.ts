import type { ActivationLike } from "../gaussian/activations.ts";
import type { OptionSchema, Values } from "../options/schema.ts";
import { TASK_OPTIONS } from "../passes/options.ts";
import type { TaskOptions } from "../passes/task.ts";
import { TABLE_OPTIONS } from "../table/cells/options.ts";
import { PUBLISHED_OPTIONS } from "./published/options.ts";
import { DEFAULT_MAX_WIDTH, RECOVER_METHODS } from "./result.ts";

/** The curvature that `auto` factorises has up to (width + 1)² rows. */
export const WIDEST_AUTO = 128;

export const RECOVER_OPTIONS = {
  method: {
    type: "choice",
    choices: RECOVER_METHODS,
    default: "auto",
    description: "how to recover",
    label: "Method",
    prominent: true,
  },
  activation: {
    type: "text",
    also: ["function", "object"],
    description: "relu, tanh, sigmoid, gelu, leaky-relu:0.2, ...",
    otherwise: "auto tries the common ones, and other methods take relu",
    label: "Activation",
    prominent: true,
  },
  width: {
    type: "integer",
    min: 0,
    max: 1000,
    description: "the number of neurons",
    placeholder: "m",
    otherwise: "find it",
    label: "Width",
    prominent: true,
  },
  maxWidth: {
    type: "integer",
    min: 1,
    max: WIDEST_AUTO,
    default: DEFAULT_MAX_WIDTH,
    methods: ["auto"],
    description: "where the search gives up",
    placeholder: "m",
  },
  ...PUBLISHED_OPTIONS,
  ...TABLE_OPTIONS,
  ...TASK_OPTIONS,
} as const satisfies OptionSchema;

export type RecoverOptions = Values<typeof RECOVER_OPTIONS, TaskOptions & { activation: ActivationLike }>;
