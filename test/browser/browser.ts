import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect } from "vitest";

export function fewdim(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout;
}

export async function startServer() {
  const server = spawn(process.execPath, ["dist/cli.js", "ui", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(server.stdout, "data");
  return { address: String(line).trim(), stop: () => server.kill() };
}

export function startBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: quiet });
}

/** Runs `use` on a fresh page, which may log no error or warning, and request nothing outside `home`. */
export async function withPage(browser, home, options, use) {
  const context = await browser.newContext(options);
  const faults = [];
  context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    const isOwn = [home, "blob:", "data:"].some((start) => request.url().startsWith(start));
    if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
  });
  try {
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    await page.goto(home);
    await use(page);
  } finally {
    await context.close();
    expect(faults).toEqual([]);
  }
}

export const sidewaysScroll = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
