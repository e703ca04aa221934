const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|wks?|weeks?)$/, 7 * DAY],
];
const PRINTED_UNITS = Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 });

/** Whole milliseconds in `90s`, `1h30m` or `24 hours`. Undefined for other text, a bare number but 0 included. */
export function parseDuration(text: string): number | undefined {
  const typed = text.trim().toLowerCase();
  if (typed === "0") return 0;
  const term = /(\d+(?:\.\d+)?)\s*([a-z]+)\s*/y;
  let total = 0;
  do {
    const [, count, word] = term.exec(typed) ?? [];
    const unit = UNITS.find(([spelling]) => spelling.test(word ?? ""))?.[1];
    if (unit === undefined) return undefined;
    total += Number(count) * unit;
  } while (term.lastIndex < typed.length);
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}

/** The exact length, as `parseDuration` reads it: `1m30s`, `24h`, `7d`. Days are used from two up. */
export function formatDuration(ms: number): string {
  let rest = Math.round(ms);
  let text = "";
  for (const [name, unit] of PRINTED_UNITS) {
    if (rest < (unit === DAY ? 2 * DAY : unit)) continue;
    text += `${Math.floor(rest / unit)}${name}`;
    rest %= unit;
  }
  return text || "0s";
}
