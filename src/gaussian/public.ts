export { ACTIVATION_NAMES, type Activation, type ActivationLike, toActivation } from "./activations.ts";
export { hermiteCoefficients, secondMoment } from "./coefficients.ts";
export { hermite, hermiteSeries } from "./hermite.ts";
export { gaussianMean } from "./quadrature.ts";
