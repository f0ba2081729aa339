import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    node: "src/node.ts",
    theory: "src/theory.ts",
    cli: "src/cli/main.ts",
    worker: "src/worker.ts",
  },
  // Neutral output has no require shim, so the portable entries bundle for browsers as they are.
  platform: "neutral",
  target: "es2023",
  dts: true,
  inputOptions: { resolve: { mainFields: ["module", "main"] } },
  deps: { neverBundle: [/^node:/], onlyBundle: [/^@stdlib\//] },
});
