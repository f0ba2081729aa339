/** What a response does at the two ends of its range. Both are judged alike. */
import { sum } from "../numeric/vector.ts";

interface End {
  readonly value: number;
  /** The share of the weight that lies exactly there, if that is a pile; otherwise 0. */
  readonly pile: number;
  /** A value that the response cannot pass, if it shows one. */
  readonly bound: number | undefined;
}

export type Ends = Readonly<Record<"low" | "high", End>>;

const PILE_SHARE = 0.15;
const LEAST_PILE_ROWS = 3;
/** Values that come this near to 0 or 1, as a share of their range, and stop, are held back by it. */
const NEAR = 0.05;
/** Values that stay this far below the whole may be a rate, or a count in small units. */
const SMALL_PROPORTION = 0.2;

export function endsOf(y: Float64Array, weights: Float64Array): Ends {
  const [least, most] = [y.reduce((a, b) => Math.min(a, b)), y.reduce((a, b) => Math.max(a, b))];
  const weightsAt = (value: number): Float64Array => weights.filter((_, i) => y[i] === value);
  const whole = most === 100 && weightsAt(most).length > 1 ? 100 : 1;
  const isProportion =
    least >= 0 &&
    most <= whole &&
    most > SMALL_PROPORTION * whole &&
    Math.min(least, whole - most) <= NEAR * (most - least);
  const endAt = (value: number, limit: number): End => {
    const own = weightsAt(value);
    const share = sum(own) / sum(weights);
    const pile = own.length >= LEAST_PILE_ROWS && share >= PILE_SHARE ? share : 0;
    return { value, pile, bound: pile > 0 ? value : isProportion ? limit : undefined };
  };
  return { low: endAt(least, 0), high: endAt(most, whole) };
}

/** The ends of -y. */
export function mirrorOf({ low, high }: Ends): Ends {
  const opposite = ({ value, pile, bound }: End): End => ({
    value: 0 - value,
    pile,
    bound: bound === undefined ? bound : 0 - bound,
  });
  return { low: opposite(high), high: opposite(low) };
}
