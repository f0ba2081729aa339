import type { AnyPass } from "../passes/pass.ts";
import { poolPasses } from "../sample/pool.ts";
import { errorPass } from "./objective/error-pass.ts";

export const networkPasses: readonly AnyPass[] = [errorPass, ...poolPasses];
