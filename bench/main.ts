/** `npm run bench -- [SUITE...] [--quick]` runs the suites in bench/suites, all of them by default. */
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const known = readdirSync("bench/suites").map((file) => file.replace(/\.ts$/, ""));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`No suite "${unknown}". The suites are ${known.join(", ")}.`);

console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : known) {
  const suite = await import(`./suites/${name}.ts`);
  await suite.default({ quick: values.quick ?? false });
}
