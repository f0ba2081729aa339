import { describe, expect, test } from "vitest";
import { fit, recover } from "../../src/index.ts";
import { stackBlocks } from "../../src/table/encode/block.ts";
import { encodeTable } from "../../src/table/encode/table.ts";
import { openSource, readBlock } from "../../src/table/files/source.ts";
import { delimited, temporaryFolder, times } from "./helpers.ts";

const { write } = temporaryFolder();
const dayOf = (i) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);
const recordsOf = (rows) =>
  times(rows, (i) => ({ a: Math.sin(i), y: Math.cos(3 * i), who: i % 7 === 0 ? 12 : `p${i % 7}`, day: dayOf(i) }));
const records = recordsOf(40);
const roles = { groups: "who", time: "day" };

test("groups and time describe the rows, and are neither inputs nor the default response", () => {
  const { schema, block } = encodeTable(records, roles);
  expect([schema.columns, schema.responses[0].name]).toEqual([["a"], "y"]);
  const { group, time } = block.extras;
  expect([...group].map((label) => group.indexOf(label))).toEqual(times(40, (i) => i % 7));
  expect([...time]).toEqual(times(40, (i) => 18262 + i));
});

test("a time column is an input too if it is named as one", () => {
  const { schema, block } = encodeTable(records, { ...roles, columns: ["a", "day"] });
  expect([schema.columns, block.extras.time.length]).toEqual([["a", "day"], 40]);
});

test("the blocks of a streamed table have the groups and times of the whole", async () => {
  const many = recordsOf(200_000);
  const path = write("long.csv", delimited([Object.keys(many[0]), ...many.map(Object.values)]));
  const { plan, blocks } = await openSource([path], { ...roles, stream: true });
  expect(blocks.length).toBeGreaterThan(1);
  const parts = await Promise.all(blocks.map(async (block) => (await readBlock(plan, block)).block));
  const [streamed, whole] = [stackBlocks(parts).extras, encodeTable(many, roles).block.extras];
  for (const name of ["group", "time"]) expect(streamed[name].every((value, i) => value === whole[name][i])).toBe(true);
});

describe("refuses", () => {
  const changed = (change) => records.map((record, i) => ({ ...record, ...change(i) }));
  test.each([
    [changed((i) => i === 4 && { who: null }), roles, /row 5, column "who": the cell is missing/],
    [changed((i) => i === 4 && { day: "" }), roles, /row 5, column "day": the cell is missing/],
    [changed(() => ({ who: "p" })), roles, /"who", given as .*groups, is the same in every row/],
    [records, { time: "who", target: "y" }, /takes numbers or dates/],
    [records, { ...roles, columns: ["a", "who"] }, /"who" cannot be both the groups and an input/],
    [records, { ...roles, target: "day" }, /"day" cannot be both the response and the time/],
    [records, { groups: "who,day" }, /takes one column/],
    [records, { ...roles, method: "sir" }, /applies to the method auto only/],
  ])("misuse %#", (data, options, message) => expect(fit(data, options)).rejects.toThrow(message));

  test("groups for a command that would ignore them", () =>
    expect(recover(records, { groups: "who" })).rejects.toThrow(/no option "groups"/));
});
