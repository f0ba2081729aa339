export { type RecoverOptions, recover } from "./recover.ts";
export type { ActivationTrial, Neuron, RecoverMethod, RecoverResult, RecoverStatus, WidthStep } from "./result.ts";
