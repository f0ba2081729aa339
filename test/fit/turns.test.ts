/** Responses that turn often or sharply along one line. */
import { expect, test } from "vitest";
import { turningStaircases } from "../../src/fit/search/staircase.ts";
import { fit } from "../../src/index.ts";
import { fromRows } from "../../src/numeric/matrix.ts";
import { Random } from "../../src/numeric/random.ts";
import { range } from "../../src/numeric/vector.ts";
import { errorBetween, rSquared, simulate } from "../support/simulate.ts";

const QUICK = { quick: true };
const used = ({ columnTests }) => columnTests.flatMap(({ selected }, j) => (selected ? [j] : []));

/** Normal columns but for the first, which `first` draws. `score` is the R² for the true mean on fresh rows. */
function table({ rows, columns = 8, first = (random) => random.normal(), mean }) {
  const random = new Random(11);
  const draw = (count) => range(count).map(() => [first(random), ...random.normals(columns - 1)]);
  const [x, fresh] = [draw(rows), draw(1000)];
  return {
    data: { x, y: x.map((row) => mean(row) + 0.3 * random.normal()) },
    score: ({ model }) => rSquared(model.predict(fresh).prediction, fresh.map(mean)),
  };
}

test("a staircase has a flight for each rise and fall, and none is given for a column that only rises", () => {
  const places = range(600).map((i) => -1.5 + (3 * (i + 0.5)) / 600);
  const target = Float64Array.from(places, (place) => (Math.abs(place) < 0.75 ? 1 : -1));
  const z = fromRows(places.map((place) => [-Math.abs(place), place]));
  const [only, ...others] = turningStaircases(z, new Float64Array(600).fill(1), [target]);
  expect(others).toEqual([]);
  expect(only.column).toBe(1);
  expect(only.flights.map((flight) => flight.map(({ ends, rise }) => [...ends, Math.round(rise)]))).toEqual([
    [[-0.75, -0.75, 2]],
    [[0.75, 0.75, -2]],
  ]);
});

const WEEK = [0, 1.5, -1, 0.8, -0.3, 2, -1.2];

test.each([
  ["a fast wave", { rows: 500, mean: ([a]) => Math.sin(6 * a) }, [0]],
  ["a wave beside a trend", { rows: 500, mean: ([a, b]) => Math.cos(5 * a) + b }, [0, 1]],
  ["a narrow peak", { rows: 400, mean: ([a]) => 3 * Math.exp(-40 * (a - 0.5) ** 2) }, [0]],
  ["weekdays as numbers", { rows: 200, first: (random) => random.integer(7), mean: ([day]) => WEEK[day] }, [0]],
  [
    "a chequered pattern of two columns",
    { rows: 1000, mean: ([a, b]) => 2 * Math.sin(3 * a) * Math.sin(3 * b) },
    [0, 1],
  ],
  ["a wave among more columns than rows", { rows: 250, columns: 300, mean: ([a]) => Math.sin(4 * a) }, [0]],
])("%s is found", async (_, design, columns) => {
  const { data, score } = table(design);
  const result = await fit(data, QUICK);
  expect(used(result)).toEqual(columns);
  expect(result.dimension).toBe(columns.length);
  expect(score(result)).toBeGreaterThan(0.9);
});

test("a wave in the difference of two columns gives that difference", async () => {
  const { data } = table({ rows: 600, columns: 20, mean: ([, , c, , e]) => Math.cos(4 * (c - e)) });
  const truth = [range(20).map((j) => Number(j === 2) - Number(j === 4))];
  expect(errorBetween((await fit(data, QUICK)).directions, truth)).toBeLessThan(0.02);
});

test("ripples on a trend are fitted along its own direction, in the folds too", async () => {
  const response = ([z], random) => z + 0.5 * Math.sin(6 * z) + 0.2 * random.normal();
  const { data, truth } = simulate({ rows: 800, columns: 6, directions: 1, response });
  const { dimension, directions, validation } = await fit(data);
  expect(dimension).toBe(1);
  expect(errorBetween(directions, truth)).toBeLessThan(0.02);
  // The trend alone gives 0.86, and the truth 0.97.
  expect(validation.directionsR2).toBeGreaterThan(0.94);
});

test("labels that alternate along a column are told apart", async () => {
  const random = new Random(12);
  const draw = (count) => range(count).map(() => range(6).map(() => random.uniform(0, 8)));
  const label = ([, , c]) => (Math.floor(c) % 2 ? "odd" : "even");
  const [x, fresh] = [draw(500), draw(500)];
  const result = await fit({ x, y: x.map(label) }, QUICK);
  expect(used(result)).toEqual([2]);
  expect(result.model.predict(fresh).prediction.filter((own, i) => own === label(fresh[i])).length).toBeGreaterThan(
    465,
  );
});
