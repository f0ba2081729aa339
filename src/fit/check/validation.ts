/** The scores that a fit reports. */

/** Of rows that had no part in the models that predict them. With several responses, the mean over them. */
export interface Validation {
  /** Of the saved model. For classes, of the probabilities against the 0/1 indicators. */
  readonly r2: number;
  /** Its standard error. */
  readonly r2Error: number;
  /** Of the directions' model alone. */
  readonly directionsR2: number;
  /** Of a linear (or, for classes, logistic) model. */
  readonly linearR2: number;
  /** For classes only. */
  readonly accuracy?: number;
  readonly accuracyError?: number;
  readonly directionsAccuracy?: number;
  readonly linearAccuracy?: number;
  /** Under censoring only: of the pairs of rows whose order is known, the share put in that order. Each R² is then the one that it implies. */
  readonly concordance?: number;
  readonly concordanceError?: number;
  readonly linearConcordance?: number;
  /** With an exposure or adjusting columns only: of those alone, with no direction. */
  readonly baselineR2?: number;
  readonly baselineConcordance?: number;
  /** The rows scored, and the folds that they came from. */
  readonly rows: number;
  readonly folds: number;
}

/** A share of what can be predicted that is too small to matter. */
export const NEGLIGIBLE_SHARE = 0.01;
/** In standard errors. */
export const CLEARLY = 2.2;
