import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDuration, parseDuration } from "../../src/policy/duration.js";

test.each([
  ["0", 0],
  ["0s", 0],
  ["500ms", 500],
  ["90s", 90_000],
  ["5M", 300_000],
  ["1.5h", 5_400_000],
  ["1h30m", 5_400_000],
  [" 1 hour 30 mins ", 5_400_000],
  ["24 Hours", 86_400_000],
  ["2w", 1_209_600_000],
])("reads %s", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(["", "5", "-5m", "1h30", "1 month", "1y", "1,5h", "h", "1e3s", `${"9".repeat(20)}w`])(
  "refuses %j",
  (text) => {
    expect(parseDuration(text)).toBeUndefined();
  },
);

test.each([
  [0, "0s"],
  [500, "500ms"],
  [90_000, "1m30s"],
  [86_400_000, "24h"],
  [604_800_000, "7d"],
])("prints %d as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("reads back what it prints", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e12 }), (ms) => parseDuration(formatDuration(ms)) === ms),
    { seed: 1 },
  );
});
