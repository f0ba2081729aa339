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
function table({ rows, columns = 8, noise = 0.3, first = (random) => random.normal(), mean }) {
  const random = new Random(11);
  const draw = (count) => range(count).map(() => [first(random), ...random.normals(columns - 1)]);
  const [x, fresh] = [draw(rows), draw(1000)];
  return {
    data: { x, y: x.map((row) => mean(row) + noise * random.normal()) },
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
  [
    "a wave along a rounded column",
    { rows: 500, first: (random) => Math.round(10 * random.normal()), mean: ([a]) => Math.sin(0.6 * a) },
    [0],
  ],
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

test("a small wave is found beside a trend that leaves almost nothing", async () => {
  const { data } = table({ rows: 1000, columns: 4, noise: 0.1, mean: ([a, b]) => 0.9 * Math.sin(6 * a) + 10 * b });
  expect(used(await fit(data, QUICK))).toEqual([0, 1]);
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

test.each([
  ["a sawtooth", 1000, 3, ([a]) => a + 3 * a - Math.floor(3 * a)],
  ["ripples", 600, 2, ([a]) => a + 0.7 * Math.sin(6 * a)],
])("%s gets every direction that is asked for", async (_, rows, dims, mean) => {
  const { data } = table({ rows, columns: 4, mean });
  const { directions, path } = await fit(data, { ...QUICK, dims });
  expect(directions).toHaveLength(dims);
  expect(path.map(({ dimension }) => dimension)).toEqual(range(dims + 1));
});

test("a wave's last slope is not followed past the data", async () => {
  const { data } = table({ rows: 500, first: (random) => random.uniform(-1.7, 1.7), mean: ([a]) => Math.sin(6 * a) });
  const { model } = await fit(data, QUICK);
  const far = [-5, -2.6, 2.6, 5].map((a) => [a, ...new Array(7).fill(0)]);
  for (const value of model.predict(far).prediction) expect(Math.abs(value)).toBeLessThan(1.7);
});

test("a parabola is followed a little past the data", async () => {
  const { data } = table({ rows: 500, first: (random) => random.uniform(-1, 1), mean: ([a]) => 10 * a * a });
  const { model } = await fit(data, QUICK);
  const [near, far] = model.predict([1.2, 1.4].map((a) => [a, ...new Array(7).fill(0)])).prediction;
  expect(far - near).toBeGreaterThan(2);
});

test.each([
  ["its column", ([[a]]) => a],
  ["the response", ([, y]) => y],
])("ripples are found in a table that is sorted by %s", async (_, key) => {
  const { data, score } = table({ rows: 1000, noise: 1, mean: ([a]) => a + 0.7 * Math.sin(6 * a) });
  const rows = data.x.map((row, i) => [row, data.y[i]]).sort((a, b) => key(a) - key(b));
  expect(score(await fit({ x: rows.map(([x]) => x), y: rows.map(([, y]) => y) }, QUICK))).toBeGreaterThan(0.95);
});

test("the drift of a series is not traced along its dates", async () => {
  for (const seed of range(6)) {
    const random = new Random(seed);
    let [input, noise] = [0, 0];
    const step = (last) => 0.9 * last + random.normal();
    const rows = range(600).map((i) => {
      [input, noise] = [input, noise].map(step);
      return { input, day: 7 * i, other: random.normal(), y: noise };
    });
    expect((await fit(rows, { ...QUICK, target: "y" })).dimension).toBe(0);
  }
});

test.each([
  ["exactly", 0],
  ["with a little error", 0.002],
])(
  "sites' offsets are not traced along altitudes read %s, unless the rows are declared independent",
  async (_, error) => {
    const gains = [];
    for (const seed of range(6)) {
      const random = new Random(seed);
      const sites = range(24).map(() => random.normals(2));
      const x = range(600).map((i) => [sites[i % 24][0] + error * random.normal(), ...random.normals(3)]);
      // So strong a second column keeps the sites from being taken for repeated readings.
      const y = x.map(([, b], i) => sites[i % 24][1] + b + 0.5 * random.normal());
      const r2 = async (options) => {
        const { path, dimension } = await fit({ x, y }, { ...QUICK, ...options });
        return path[dimension].r2;
      };
      gains.push((await r2({ groups: "none" })) - (await r2({})));
    }
    // Offsets in no order do not always hold a staircase that pays.
    expect(gains.filter((gain) => gain > 0.1).length).toBeGreaterThan(2);
  },
);

test("a sweep's wave is told from its drifting noise by the steps, or by the word that there is no time", async () => {
  const sweep = (rows, cycles, seed = 5) => {
    const random = new Random(seed);
    let noise = 0;
    return range(rows).map((i) => {
      noise = 0.8 * noise + 0.15 * random.normal();
      return {
        a: i / rows,
        b: random.normal(),
        c: random.normal(),
        y: Math.sin((2 * Math.PI * cycles * i) / rows) + noise,
      };
    });
  };
  const r2 = async (rows, options) => {
    const { path, dimension } = await fit(rows, { ...QUICK, target: "y", ...options });
    return path[dimension].r2;
  };
  for (const seed of range(4)) expect(await r2(sweep(600, 5, seed), { time: "none" })).toBeGreaterThan(0.8);
  const cyclic = sweep(1100, 50).map((row, i) => ({ ...row, a: i % 22, y: row.y + Math.cos((10 * Math.PI * i) / 22) }));
  expect(await r2(cyclic, {})).toBeGreaterThan(0.8);
});

test("faint ripples show on the rows that the first search has not seen", async () => {
  const random = new Random(3);
  const x = range(5000).map(() => Array.from(random.normals(3)));
  const mean = ([a]) => a + 0.3 * Math.sin(6 * a);
  const { model } = await fit({ x, y: x.map((row) => mean(row) + random.normal()) }, { ...QUICK, dims: 1 });
  // The trend alone gives 0.957.
  expect(rSquared(model.predict(x).prediction, x.map(mean))).toBeGreaterThan(0.98);
});

test("without noise, the link's own error is not taken for turns", async () => {
  for (const seed of range(3)) {
    const random = new Random(seed);
    const x = range(1200).map(() => Array.from(random.normals(4)));
    const result = await fit({ x, y: x.map(([a, b]) => Math.sin(2 * a) + b * b) }, QUICK);
    expect(used(result)).toEqual([0, 1]);
    expect(JSON.parse(JSON.stringify(result.model)).ridge.hidden.length).toBeLessThan(40);
  }
});

test("the jumps of a rounded response bring no idle column in", async () => {
  for (const seed of range(8)) {
    const random = new Random(seed);
    const x = range(200).map(() => Array.from(random.normals(6)));
    const result = await fit({ x, y: x.map(([a]) => Math.round(1.5 * a) + 0.05 * random.normal()) }, QUICK);
    expect(used(result)).toEqual([0]);
  }
});
