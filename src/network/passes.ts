import type { AnyPass } from "../passes/pass.ts";

export const networkPasses: readonly AnyPass[] = [];
