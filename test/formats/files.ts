import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { RungsError } from "../../src/api/errors.js";

export const folder = mkdtempSync(join(process.env.RUNGS_TEST_SCRATCH, "files-"));

let saved = 0;

/** No extension: readers go by content. */
export function save(content: string | Buffer): string {
  const path = join(folder, `file-${++saved}`);
  writeFileSync(path, content);
  return path;
}

export function jsonLines(rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export async function refusalOf(work: Promise<unknown>): Promise<RungsError> {
  const error = await work.then(
    () => expect.unreachable("the file was accepted"),
    (thrown: unknown) => thrown,
  );
  expect(error).toBeInstanceOf(RungsError);
  expect(error).toHaveProperty("code", "invalid_input");
  return error as RungsError;
}
