import { writeFile } from "node:fs/promises";
import { messageOf } from "../api/errors.js";
import { usageError } from "./failure.js";

export async function saveFile(file: string, text: string): Promise<void> {
  try {
    await writeFile(file, text);
  } catch (error) {
    throw usageError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
