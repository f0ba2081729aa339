import { requireFunction, requireOptions } from "../gaussian/inputs.ts";
import { InputError, listNames, requireChoice, requireInteger } from "../numeric/errors.ts";
import { deepFreeze } from "../numeric/freeze.ts";
import { DEFAULT_SEED, Random } from "../numeric/random.ts";
import { requireBetween } from "../numeric/ranges.ts";
import { Task, type TaskOptions } from "../passes/task.ts";
import { catalogue } from "./catalogue.ts";
import type { Experiment, ExperimentInfo, LabResult, Parameter } from "./framework/experiment.ts";

export interface LabOptions extends TaskOptions {
  /** Stand-ins for the methods under study, by name: a variant of your own, or a broken one to see a claim fail. */
  readonly methods?: Readonly<Record<string, unknown>>;
  /** The experiment's parameters, by name. */
  readonly [parameter: string]: unknown;
}

export function listExperiments(): ExperimentInfo[] {
  return catalogue.map(({ name, summary, parameters }) => structuredClone({ name, summary, parameters }));
}

function checkParameter(name: string, value: unknown, { min, max, integer }: Parameter): number {
  return (integer ? requireInteger : requireBetween)(name, value as number, min, max);
}

function requireKnown(owner: string, kind: string, given: object, known: object): void {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(known, key));
  if (unknown === undefined) return;
  throw new InputError(`${owner} has no ${kind} "${unknown}"; it has ${listNames(Object.keys(known), 20) || "none"}`);
}

/** Runs an experiment that need not be in the catalogue. */
export async function perform(experiment: Experiment, options: LabOptions = {}): Promise<LabResult> {
  const {
    seed = DEFAULT_SEED,
    threads: _threads,
    signal,
    onProgress,
    methods: standIns = {},
    ...given
  } = requireOptions(options);
  const { name, summary } = experiment;
  requireInteger("seed", seed, 0);
  requireKnown(name, "parameter", given, experiment.parameters);
  const parameters: Record<string, number> = {};
  for (const [key, parameter] of Object.entries(experiment.parameters)) {
    parameters[key] = checkParameter(key, given[key] ?? parameter.default, parameter);
  }
  const { methods, run } = await experiment.load();
  requireKnown(name, "method", requireOptions(standIns), methods);
  for (const [key, standIn] of Object.entries(standIns)) requireFunction(`the method ${key}`, standIn);
  const task = new Task({ signal, onProgress });
  task.begin(name);
  await task.checkpoint();
  const lab = { parameters, methods: { ...methods, ...standIns }, seed, random: new Random(seed), task };
  const { claims, curves = [], notes = [] } = await run(lab);
  const holds = claims.every((claim) => claim.holds);
  return deepFreeze({ experiment: name, summary, seed, parameters, holds, claims, curves, notes });
}

/** Runs an experiment of the lab, and sets each prediction against what was measured. */
export async function runExperiment(name: string, options: LabOptions = {}): Promise<LabResult> {
  const names = catalogue.map((experiment) => experiment.name);
  return perform(catalogue[names.indexOf(requireChoice("the experiment", name, names))], options);
}
