// Plain JavaScript, because it runs before anything is installed.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync(new URL("../node_modules/.package-lock.json", import.meta.url))) {
  execSync("npm ci --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
}
