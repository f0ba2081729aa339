import type { Command } from "commander";
import { wholeNumber } from "../options.ts";

export function defineUi(program: Command): void {
  program
    .command("ui")
    .description("serve the browser app on this machine")
    .option("--port <n>", "the port, or 0 for any free one (default: 4319 if it is free)", wholeNumber)
    .action(async ({ port }) => (await import("../serve-app.ts")).serveApp(port));
}
