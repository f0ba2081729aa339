import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * Call this last in a process that has computed. Older Nodes can hang at exit, waiting for a
 * background compile that is itself waiting for a garbage collection. After one, it needs none.
 */
export function prepareToExit(): void {
  if (Number.parseInt(process.versions.node, 10) >= 24) return;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
