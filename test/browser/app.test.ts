import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterAll, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { fitExample } from "../../src/fit/example.ts";
import { loadModel } from "../../src/model/load.ts";
import { expectSameAsPredict } from "../export/runtime.ts";
import { batches } from "../support/studies.ts";
import { temporaryFolder, times } from "../table/helpers.ts";
import { fewdim, sidewaysScroll, startBrowser, startServer, withPage } from "./browser.ts";

const { folder, write } = temporaryFolder();
const records = fitExample().slice(0, 400);
const header = Object.keys(records[0]).with(0, "<script>a()</script>");
const csv = [header, ...records.map(Object.values)].join("\n");
const NARROW = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };

const browser = await startBrowser();
const server = await startServer();
afterAll(async () => {
  server.stop();
  await browser.close();
});

const inApp = (use, options = {}) => withPage(browser, server.address, options, use);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const finding = (page) => page.locator("#result h1").textContent();

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

function expectClose(actual, expected, digits = 3) {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(actual[i]).toBeCloseTo(value, digits);
}

test("a dropped CSV gives the command line's fit, and every download", () =>
  inApp(async (page) => {
    const path = write("reactor.csv", csv);
    await drop(page, "reactor.csv", csv);
    await page.getByText("Inputs:").click();
    await page.getByRole("group", { name: "Inputs" }).getByLabel("humidity").uncheck();
    await press(page, "Run");
    expect(await finding(page)).toMatch(/^yield depends on 2 directions/);

    const ours = JSON.parse(await downloaded(page, "Result as JSON"));
    const theirs = JSON.parse(fewdim("fit", path, "--ignore", "humidity", "--json"));
    expect(ours.columns).toEqual(theirs.columns);
    expectClose([...ours.directions.flat(), ours.validation.r2], [...theirs.directions.flat(), theirs.validation.r2]);

    const saved = String(await downloaded(page, "Model"));
    const cells = (text) => text.trim().split("\n").slice(1).join().split(",").map(Number);
    expectClose(
      cells(String(await downloaded(page, "Coordinates"))),
      cells(fewdim("predict", write("m.json", saved), path)),
    );
    const rows = times(5, (i) => times(7, (j) => Math.sin(7 * i + j)));
    await expectSameAsPredict(await downloaded(page, "ONNX"), rows, loadModel(saved).predict(rows));
    const report = String(await downloaded(page, "Report"));
    expect(report).toContain("&lt;script&gt;a()");
    expect(report).not.toContain("<script");

    await page.getByLabel("Across").selectOption({ label: "pressure" });
    expect(await page.locator("#explorer figcaption").textContent()).toBe("yield against pressure");
    await page.locator("#explorer svg").hover();
    await page.locator('#explorer [aria-label="tip"]', { hasText: "pressure:" }).waitFor();
  }));

test("a long run shows progress, can be cancelled, and leaves the app working", () =>
  inApp(async (page) => {
    const path = join(folder, "long.csv");
    fewdim("generate", "teacher", "--rows", "20000", "--columns", "40", "--width", "60", "--depth", "2", "--out", path);
    await page.setInputFiles("#file", path);
    await page.getByLabel("Task").selectOption("recover");
    await press(page, "Run");
    await page.locator("#status", { hasText: "Recovering:" }).waitFor();
    const stopped = page.workers()[0].waitForEvent("close");
    await press(page, "Cancel");
    await stopped;
    expect(await page.textContent("#status")).toBe("Cancelled.");
    await press(page, "Hidden network");
    await page.getByText("2,000 rows and 7 columns").waitFor();
    await press(page, "Run");
    expect(await finding(page)).toBe("Recovered a network of 3 relu neurons, which fits to rounding.");
  }));

test("the keyboard alone fits an example, on a narrow screen", () =>
  inApp(async (page) => {
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let i = 0; i < 8 && (await focused()) !== "Three classes"; i++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.locator("#run:focus").waitFor();
    await page.keyboard.press("Enter");
    expect(await finding(page)).toMatch(/^ring depends on 2 directions/);
    await page.keyboard.press("Tab");
    expect(await focused()).toBe("Report");
    expect(await sidewaysScroll(page)).toBe(0);
  }, NARROW));

test("bad input is a message that names the cause", () =>
  inApp(async (page) => {
    await drop(page, "empty.csv", "");
    await page
      .getByRole("alert")
      .getByText(/empty\.csv/)
      .waitFor();
    await drop(page, "typo.csv", `a,y\n${times(50, (i) => `${i === 7 ? "seven" : i},${i % 9}`).join("\n")}`);
    await press(page, "Run");
    await page
      .getByRole("alert")
      .getByText(/typo\.csv.*column "a".*seven.*the Inputs field/)
      .waitFor();
  }));

test("the search takes the command line's path, on a skewed response that needs exp and log", () =>
  inApp(async (page) => {
    const rows = records.map((record) => Object.values(record).with(-1, Math.exp(record.yield / 15)));
    const path = write("skewed.csv", [header, ...rows].join("\n"));
    await page.setInputFiles("#file", path);
    await press(page, "Run");
    const ours = JSON.parse(await downloaded(page, "Result as JSON"));
    const theirs = JSON.parse(fewdim("fit", path, "--json"));
    expect(theirs.noise[0]).toContain("log scale");
    const figures = ({ directions, path }) => [...directions.flat(), ...path.map(({ evidence }) => evidence)];
    expectClose(figures(ours), figures(theirs), 9);
  }));

test("workbooks and Parquet files open", () =>
  inApp(async (page) => {
    const rows = times(6000, (i) => times(4, (j) => Math.sin(i + j)));
    const workbook = await writeWorkbook([["a", "b", "c", "y"], ...rows]).toBuffer();
    await page.setInputFiles("#file", write("book.xlsx", workbook));
    await page.getByText("6,000 rows and 4 columns in book.xlsx").waitFor();
    const columnData = ["a", "y"].map((name, j) => ({ name, data: rows.map((row) => row[j]), type: "DOUBLE" }));
    await page.setInputFiles("#file", write("t.parquet", new Uint8Array(parquetWriteBuffer({ columnData }))));
    await page.getByText("6,000 rows and 2 columns in t.parquet").waitFor();
  }));

test("the lab runs an experiment with the parameters typed, as the command line does", () =>
  inApp(async (page) => {
    await page.getByRole("link", { name: "Lab" }).click();
    await page.getByLabel("Experiment").selectOption("coupling");
    await page.getByLabel("Runs").fill("300");
    await press(page, "Run");
    const { claims } = JSON.parse(await downloaded(page, "Result as JSON"));
    const theirs = JSON.parse(fewdim("lab", "coupling", "--runs", "300", "--json"));
    expectClose(...[claims, theirs.claims].map((each) => each.map(({ measured }) => measured)));
    expect(await page.locator("#result svg").count()).toBe(theirs.curves.length);
  }));

test.each([
  ["fit", () => [write("own.csv", csv)]],
  ["recover", () => ["--example"]],
  ["diagnose", () => [write("own.csv", csv)]],
  ["lab", () => ["coupling", "--runs", "200"]],
])("the report of %s opens offline, in dark and narrow, and prints light", async (command, args) => {
  const path = join(folder, `${command}.html`);
  fewdim(command, ...args(), "--report", path);
  await withPage(browser, pathToFileURL(path).href, { ...NARROW, offline: true }, async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await page.locator("figure svg").count()).toBeGreaterThan(1);
    expect(await page.locator("script").count()).toBe(0);
    expect(await sidewaysScroll(page)).toBe(0);
    expect(await background()).toBe("rgb(20, 23, 28)");
    await page.emulateMedia({ media: "print" });
    expect(await background()).toBe("rgb(255, 255, 255)");
  });
});

test("the server is on loopback, gives out the app's files alone, and names a port in use", async () => {
  const { hostname, port } = new URL(server.address);
  const status = (path, method = "GET") =>
    new Promise((resolve) =>
      get({ hostname, port, path, method }, (response) => resolve(response.resume().statusCode)),
    );
  expect(hostname).toBe("127.0.0.1");
  expect(await status("/lab.html?from=here")).toBe(200);
  for (const path of ["/../cli.js", "/%2e%2e/cli.js", "/package.json", "/%"]) expect(await status(path)).toBe(404);
  expect(await status("/", "POST")).toBe(405);
  const second = spawnSync(process.execPath, ["dist/cli.js", "ui", "--port", port], { encoding: "utf8" });
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("in use") });
});

test("fits a censored response beside a batch", () =>
  inApp(async (page) => {
    const rows = batches(1, { rows: 200 }).rows.map(({ y, ...inputs }) => ({
      ...inputs,
      seen: y < 3,
      y: Math.min(y, 3),
    }));
    await drop(page, "study.csv", [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
    await page.getByText("More options").click();
    await page.getByLabel("Event").selectOption("seen");
    await page.getByLabel("Adjust for").fill("batch");
    await press(page, "Run");
    expect(await finding(page)).toMatch(/^y depends on 1 direction/);
    expect(await page.locator("#result").textContent()).toMatch(/Held-out concordance.*batch alone/s);
  }));
