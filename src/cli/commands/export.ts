import type { Command } from "commander";

export function defineExport(program: Command): void {
  program
    .command("export")
    .description("convert a saved model to ONNX")
    .argument("<model>", "a model that fit or recover wrote with --out")
    .requiredOption("--out <file.onnx>", "the file to write")
    .action(async (model, { out }) => (await import("../run-export.ts")).runExport(model, out));
}
