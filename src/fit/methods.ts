export const FIT_METHODS = ["auto", "filtered-pca", "peeling", "sir", "save", "phd", "directional"] as const;
export type FitMethod = (typeof FIT_METHODS)[number];
