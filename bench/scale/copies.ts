import { agentName } from "./fleet.js";

/** The model's events are numbered from here, so that a number which points at one can be told from any other. */
export const MODEL_BASE = 7 * 32 ** 6;
const MODEL_SPAN = 32 ** 4;

/** All that differs between copies: the agent, a run's name, an id's turn, a run's serial and an event's number. */
const MARKS = new RegExp(
  [
    `(?<agent>${agentName(0)})`,
    String.raw`\b(?<run>[0-9a-f]{8})(?=[0-9a-f]{24}\b)`,
    String.raw`(?<=\b[a-z]+_[0-9a-v]{9})(?<tick>[0-9a-v]{5})(?=[0-9a-f]{6}\b)`,
    String.raw`\b(?<serial>00700[0-9a-v]{4})\b`,
    String.raw`(?<![\w.])(?<seq>75\d{8})\b`,
  ].join("|"),
  "g",
);

export type Copier<Value> = (copy: number) => Value;

/**
 * Turns a value in one agent's ledger into what it is for each of `copies` agents that work side by side: the
 * policy comes first, and each later event of the model becomes that many events in a row.
 */
export function copierOf<Value>(value: Value, copies: number): Copier<Value | number | string> {
  if (typeof value === "number") return numberCopier(value, copies);
  if (typeof value !== "string") return () => value;
  const parts: { before: string; texts: string[] }[] = [];
  let end = 0;
  for (const mark of value.matchAll(MARKS)) {
    parts.push({ before: value.slice(end, mark.index), texts: textsOf(mark, copies) });
    end = mark.index + mark[0].length;
  }
  const rest = value.slice(end);
  return (copy) => {
    let text = "";
    for (const { before, texts } of parts) text += before + texts[copy];
    return text + rest;
  };
}

const MOST_KEPT = 2000;
const kept = new Map<string, string[]>();

/** Rows that are near each other have the same marks, and writing numbers out is slow. */
function textsOf(mark: RegExpMatchArray, copies: number): string[] {
  const known = kept.get(mark[0]);
  if (known?.length === copies) return known;
  const copier = markCopier(mark.groups ?? {}, copies);
  const texts = Array.from({ length: copies }, (_, copy) => String(copier(copy)));
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(mark[0], texts);
  return texts;
}

function numberCopier(value: number, copies: number): Copier<number> {
  const place = value - MODEL_BASE;
  if (place < 1 || place >= MODEL_SPAN) return () => value;
  return place === 1 ? () => 1 : (copy) => 2 + (place - 2) * copies + copy;
}

function markCopier({ run, tick, serial, seq }: Record<string, string>, copies: number): Copier<string | number> {
  const digits = (copier: Copier<number>, radix: number, { length }: string): Copier<string> => {
    return (copy) => copier(copy).toString(radix).padStart(length, "0");
  };
  if (run) return digits((copy) => (Number.parseInt(run, 16) + Math.imul(copy, 0x9e3779b1)) >>> 0, 16, run);
  if (tick) return digits((copy) => Number.parseInt(tick, 32) * copies + copy, 32, tick);
  if (serial) return digits(numberCopier(Number.parseInt(serial, 32), copies), 32, serial);
  return seq ? numberCopier(Number(seq), copies) : agentName;
}
