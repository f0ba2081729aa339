/** The reference tables, and what the peers scored on them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DATA_FOLDER } from "../harness.ts";

export interface Case {
  readonly name: string;
  readonly n: number;
  readonly k: number;
  readonly limit: number;
  readonly files: readonly { file: string; basis: number[][] }[];
  readonly peers: Record<string, { error: number; seconds: number }>;
}

export interface Xy {
  readonly x: number[][];
  readonly y: number[];
}

export const dataPath = (...parts: string[]): string => join(DATA_FOLDER, ...parts);
export const readJson = (...parts: string[]) => JSON.parse(readFileSync(dataPath(...parts), "utf8"));

export function syntheticCases(): Case[] {
  return Object.entries<Omit<Case, "name">>(readJson("synthetic", "cases.json").cases).map(([name, rest]) => ({
    name,
    ...rest,
  }));
}

export const isSmall = ({ n, k }: Case): boolean => n <= 400 && k > 0;

/** For each set and peer, held-out R² at k = 1, 2, 3, and the k that the peer chose. */
export function realPeers(): Record<string, Record<string, { r2: number[] | number; khat?: number }>> {
  return readJson("real", "peers.json").sets;
}

/** A numeric table whose last column is the response. */
export function readXy(...parts: string[]): Xy {
  const rows = readFileSync(dataPath(...parts), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));
  return { x: rows.map((row) => row.slice(0, -1)), y: rows.map((row) => row[row.length - 1]) };
}

export const average = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0) / values.length;
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
