import { readFileSync, statSync } from "node:fs";
import { loadModel } from "../../model/load.ts";
import { InputError, worded } from "../../numeric/errors.ts";
import { MOST_DOCUMENT_BYTES } from "../../table/cells/limits.ts";
import { systemError } from "../../table/files/bytes.ts";
import { decodeText } from "../../table/read/text.ts";

/** Loads a model file; its errors name the file. */
export function readModel(path: string): ReturnType<typeof loadModel> {
  try {
    if (statSync(path).size > MOST_DOCUMENT_BYTES) throw new InputError("it is too large to be a fewdim model");
    return loadModel(decodeText(readFileSync(path), "the model"));
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(worded`${path}: ${error.refusal.wording}`, error)
      : systemError(`read ${path}`, error);
  }
}
