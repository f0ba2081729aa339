import { InputError } from "../numeric/errors.ts";

/** Writes the HTML report of a fit, recovery, diagnosis or experiment. */
export async function writeReport(_path: string, _result: object): Promise<void> {
  throw new InputError("reports are not available yet");
}
