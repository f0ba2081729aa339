import type { AnyPass } from "../passes/pass.ts";

export const spectralPasses: readonly AnyPass[] = [];
