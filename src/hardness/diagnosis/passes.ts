import type { AnyPass } from "../../passes/pass.ts";

export const diagnosisPasses: readonly AnyPass[] = [];
