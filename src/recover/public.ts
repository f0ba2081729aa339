export type { RecoverOptions } from "./options.ts";
export type { ActivationTrial, Neuron, RecoverMethod, RecoverResult, RecoverStatus } from "./result.ts";
export type { WidthStep } from "./search/width-search.ts";
