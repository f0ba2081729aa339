import type { AnyPass } from "../passes/pass.ts";

export const ridgePasses: readonly AnyPass[] = [];
