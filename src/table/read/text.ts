import { InputError } from "../../numeric/errors.ts";

const decoder = new TextDecoder("utf-8", { fatal: true });

export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return decoder.decode(bytes);
  } catch {
    throw new InputError(`${name} is not UTF-8 text; save it as UTF-8 (in Excel, as "CSV UTF-8")`);
  }
}

/** A library's complaint about a file, as the user's error. */
export function damaged(name: string, format: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return new InputError(
    `${name} cannot be read as ${format}; it may be truncated or damaged (${reason.slice(0, 200)})`,
  );
}
