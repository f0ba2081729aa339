import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The notices that the bundled libraries' licences ask to have kept with their code. */
export function notices(moduleIds: readonly string[]): string {
  const folders = moduleIds.flatMap(
    (id) => id.replaceAll("\\", "/").match(/^[^\0].*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const byText = new Map<string, string[]>();
  for (const folder of new Set(folders.sort())) {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.map((file) => readFileSync(join(folder, file), "utf8")).join("\n") || `Licence: ${license}`;
    byText.set(text, [...(byText.get(text) ?? []), name]);
  }
  return [...byText].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}`).join("\n\n");
}
