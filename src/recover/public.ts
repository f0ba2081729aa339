export type { RecoverOptions } from "./options.ts";
export type { ActivationTrial, Neuron, RecoverMethod, RecoverResult, RecoverStatus, WidthStep } from "./result.ts";
