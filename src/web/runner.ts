/** Runs one job at a time in the worker, and shows its progress and errors. */
import { spell } from "../numeric/errors.ts";
import { byId } from "./dom.ts";
import { asField } from "./fields.ts";
import type { Jobs } from "./jobs.ts";
import type { Reply } from "./worker.ts";

type Outcome<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

let worker: Worker | undefined;
let abandon: (() => void) | undefined;

export function showStatus(text: string): void {
  byId("status").textContent = text;
}

export function showError(text: string): void {
  byId("error").textContent = text;
  if (text) byId("error").scrollIntoView({ block: "nearest" });
}

function showProgress(fraction: number | undefined): void {
  const bar = byId<HTMLProgressElement>("progress");
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

/** Ending the worker stops any computation at once, even one that never yields. */
function dropWorker(): void {
  worker?.terminate();
  worker = undefined;
}

/** Resolves to undefined if the job failed, was cancelled, or gave way to a newer one. */
export function runJob<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  description: string,
): Promise<Outcome<Job> | undefined> {
  abandon?.();
  worker ??= new Worker(new URL("worker.js", document.baseURI), { type: "module" });
  const running = worker;
  const opener = document.activeElement as HTMLElement | null;
  showError("");
  showStatus(`${description}…`);
  showProgress(undefined);
  byId("busy").hidden = false;
  return new Promise((resolve) => {
    const finish = (value?: Outcome<Job>, error = ""): void => {
      abandon = undefined;
      running.onmessage = null;
      if (document.activeElement === byId("cancel")) opener?.focus();
      byId("busy").hidden = true;
      showStatus("");
      showError(error);
      resolve(value);
    };
    abandon = () => {
      dropWorker();
      finish();
    };
    running.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("value" in data) return finish(data.value as Outcome<Job>);
      if ("refusal" in data) return finish(undefined, spell(data.refusal.wording, asField));
      if ("defect" in data) return finish(undefined, `fewdim failed: ${data.defect}`);
      showStatus(`${description}: ${data.progress.stage.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`);
      showProgress(data.progress.fraction);
    };
    running.onerror = () => {
      dropWorker();
      finish(undefined, "The computation could not start. Check that the server is still running, then try again.");
    };
    running.postMessage({ job, input });
  });
}

addEventListener("unhandledrejection", ({ reason }) => showError(`fewdim failed: ${reason?.message ?? reason}`));

byId("cancel").addEventListener("click", () => {
  abandon?.();
  showStatus("Cancelled.");
});
