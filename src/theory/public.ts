export { type Cell, type Circuit, compileController, type Gates, type Wire } from "./circuits/builder.ts";
export { ClipNetwork } from "./circuits/clip-network.ts";
export { compileLearner, compileParityLearner } from "./circuits/learners.ts";
export { parityAccuracyBound, partingBound, simulationTolerance } from "./descent/bounds.ts";
export {
  type Distribution,
  discreteDistribution,
  estimateTotalVariation,
  gaussianCoupling,
  gaussianTotalVariation,
  maximalCoupling,
  totalVariation,
} from "./descent/coupling.ts";
export { type DifferentiableModel, linearModel, shallowModel } from "./descent/models.ts";
export { type DescentOptions, noisyDescent } from "./descent/noisy-descent.ts";
export { coupledDescent, simulatedDescent } from "./descent/simulation.ts";
export { conceptFamily, probabilisticConcept } from "./families/concepts.ts";
export type { Family } from "./families/family.ts";
export { parity, parityFamily, walshTransform } from "./families/parities.ts";
export { ringFamily, ringNetwork, ringSquaredNorm } from "./families/ring-family.ts";
export { signFamily, signNetwork, signSquaredNorm } from "./families/sign-family.ts";
export { type Adversary, familyAdversary } from "./queries/adversary.ts";
export { type QueryBound, queryBound } from "./queries/bound.ts";
export type { Query } from "./queries/means.ts";
export {
  booleanReduction,
  type CorrelationalOracle,
  correlationalOracle,
  customOracle,
  type OracleOptions,
  type StatisticalOracle,
  statisticalOracle,
} from "./queries/oracles.ts";
export { cubeGrid, type Grid, gaussianGrid, randomGrid } from "./targets/grid.ts";
export { networkTarget } from "./targets/layers.ts";
export { drawSample, type Target } from "./targets/target.ts";
