import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { expect } from "vitest";
import { readResults } from "../../src/formats/results/read.js";
import { workspace } from "../support/cli.js";

/** Writes text and bytes as they are and anything else as JSON. The names say nothing of the format. */
export function written(...contents) {
  const { dir } = workspace();
  return contents.map((content, place) => {
    const path = join(dir, `file-${place + 1}`);
    writeFileSync(
      path,
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
    );
    return path;
  });
}

export async function readPaths(...paths) {
  const trials = [];
  const files = await readResults(paths, (trial) => trials.push(trial));
  return { trials, files, warnings: files.flatMap(({ warnings }) => warnings) };
}

export const read = (...contents) => readPaths(...written(...contents));

export async function refusalOf(...contents) {
  const error = await read(...contents).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_input" });
  return error.message;
}

export const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const callsOf = ({ steps }) => steps.filter(({ kind }) => kind === "call");
export const outcomesOf = (trials) => trials.map(({ outcome }) => outcome);
export const systemsIn = (trials) => new Set(trials.map(({ system }) => JSON.stringify(system))).size;

/** As `jq -S` would save it. */
export function sortedKeys(value) {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, sortedKeys(value[key])]),
  );
}

export const [STORED, DEFLATE, ZSTANDARD] = [0, 8, 93];

/** A Zstandard frame of raw blocks, which needs no compressor. It asks for a window of 1 GiB. */
function zstandard(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3])];
  for (let at = 0; at < bytes.length; at += 1000) {
    const block = bytes.subarray(at, at + 1000);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(at + 1000 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

/** Each member is `[name, value]`, with a third entry where the archive is to state another size. */
export function zip(members, method = DEFLATE) {
  const numbers = (width, ...values) =>
    Buffer.concat(values.map((value) => Buffer.from(Uint32Array.of(value).buffer).subarray(0, width)));
  const body = [];
  const directory = [];
  let offset = 0;
  for (const [name, value, statedSize] of members) {
    const bytes = Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
    const packed = { [DEFLATE]: deflateRawSync, [ZSTANDARD]: zstandard }[method]?.(bytes) ?? bytes;
    const common = Buffer.concat([
      numbers(2, 20, 0, method, 0, 0),
      numbers(4, crc32(bytes), packed.length, statedSize ?? bytes.length),
      numbers(2, name.length, 0),
    ]);
    body.push(Buffer.concat([numbers(4, 0x04034b50), common, Buffer.from(name), packed]));
    directory.push(
      numbers(4, 0x02014b50),
      numbers(2, 20),
      common,
      numbers(2, 0, 0, 0),
      numbers(4, 0, offset),
      Buffer.from(name),
    );
    offset += body.at(-1).length;
  }
  const listed = Buffer.concat(directory);
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, members.length, members.length),
    numbers(4, listed.length, offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...body, listed, ...end]);
}
