/** Debian's Chromium and Firefox, the second through WebDriver BiDi, with nothing but loopback to talk to. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "puppeteer-core";

export async function startServer() {
  const server = spawn(process.execPath, ["dist/cli.js", "ui", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit").then(() => [])]);
  if (!line) throw new Error("fewdim ui did not start; run npm run build");
  return { address: String(line).trim(), stop: () => server.kill() };
}

function findProgram(setting, ...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[setting] ?? paths.find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on the PATH; install it, or set ${setting}`);
  return path;
}

const LAUNCHES = {
  chromium: () => ({
    executablePath: findProgram("CHROMIUM", "chromium"),
    args: [
      ...["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`),
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
    env: { ...process.env, MOZ_CRASHREPORTER_DISABLE: "1" },
    extraPrefsFirefox: {
      // The panel opens some time after a download, and takes the focus from whichever page is then in use.
      "browser.download.alwaysOpenPanel": false,
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  }),
};

export const BROWSERS = process.env.FEWDIM_BROWSERS?.split(",") ?? Object.keys(LAUNCHES);

export const startBrowser = (name = "chromium") => launch(LAUNCHES[name]());
