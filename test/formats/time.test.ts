import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { parseTime } from "../../src/formats/time.js";
import { TimeColumn } from "../../src/formats/time-column.js";

beforeAll(() => void vi.stubEnv("TZ", "America/New_York"));
afterAll(() => void vi.unstubAllEnvs());

const iso = (time: number) => new Date(time).toISOString();

describe("one time", () => {
  test.each([
    "2026-03-14T15:30:00Z",
    "2026-03-14T15:30:00",
    "2026-03-14 15:30:00.000000+00:00",
    " 2026-03-14 15:30 ",
    "2026-03-14t15:30:00,0z",
    "2026-03-14 15:30:00+00",
    "2026-03-14 15:30:00 UTC",
    "2026-03-14T21:00:00+05:30",
    "2026-03-14 11:30:00 -0400 EDT",
    "2026-03-15T00:30:00+09:00[Asia/Tokyo]",
    "20260314T153000Z",
    "2026/3/14 15:30",
    "2026.03.14 3:30pm",
    "14/03/2026 15:30",
    "14.03.2026, 15:30:00",
    "3/14/2026 3:30:00\u202fPM",
    "3/14/26 15:30",
    "14 March 2026 15:30",
    "14-Mar-26 15:30",
    "March 14th, 2026 at 3:30 p.m.",
    "Sat, 14 Mar 2026 15:30:00 GMT",
    "Sat Mar 14 2026 16:30:00 GMT+0100 (Central European Standard Time)",
    "1773502200",
    "1773502200.0",
    "1773502200000",
  ])("%s", (text) => expect(iso(parseTime(text))).toBe("2026-03-14T15:30:00.000Z"));

  test.each([
    ["2026-03-04", "2026-03-04T00:00:00.000Z"],
    ["2026/03/04", "2026-03-04T00:00:00.000Z"],
    ["20260304", "2026-03-04T00:00:00.000Z"],
    ["03/03/2026", "2026-03-03T00:00:00.000Z"],
    ["Sept 4, 2026 12 AM", "2026-09-04T00:00:00.000Z"],
    ["2028-02-29 12:05 PM", "2028-02-29T12:05:00.000Z"],
    ["2026-03-04T01:02:03.5Z", "2026-03-04T01:02:03.500Z"],
    ["2026-03-04T01:02:03.123987Z", "2026-03-04T01:02:03.123Z"],
  ])("%s", (text, expected) => expect(iso(parseTime(text))).toBe(expected));

  test.each<[string, RegExp]>([
    ["2026-02-29T00:00:00Z", /not a date and time that exists/],
    ["2026-04-31", /exists/],
    ["2026-13-01", /exists/],
    ["2026-03-04T25:00:00Z", /exists/],
    ["2026-03-04 13:00 PM", /exists/],
    ["2026-03-04T10:00+25:00", /exists/],
    ["13/13/2026", /exists/],
    ["4 Smarch 2026", /exists/],
    ["04/03/2026", /ambiguous: it could be 2026-03-04 or 2026-04-03/],
    ["04.03.2026 10:00", /ambiguous/],
    ["26/03/04", /ambiguous/],
    ["2026-03-04 10:00 CST", /zone .* is ambiguous/],
    ["", /empty/],
    ["yesterday", /not a time/],
    ["46085.4", /spreadsheet's count of days/],
    ["202603041000", /not a time/],
    ["2026-03-04-10", /not a time/],
    ["Mar 4 10:00", /not a time/],
  ])("%j is refused", (text, cause) => {
    expect(() => parseTime(text)).toThrow(
      expect.objectContaining({ code: "invalid_input", message: expect.stringMatching(cause) }),
    );
  });

  test("what JavaScript prints, it reads back", () => {
    const property = fc.property(fc.integer({ min: 1e12, max: 5e12 }), (time) => {
      const date = new Date(time);
      const whole = time - (time % 1000);
      expect([date.toISOString(), `${time}`].map(parseTime)).toEqual([time, time]);
      expect([date.toUTCString(), date.toString()].map(parseTime)).toEqual([whole, whole]);
    });
    fc.assert(property, { seed: 3, numRuns: 500 });
  });
});

describe("the times of a file", () => {
  function days(...texts: string[]) {
    const column = new TimeColumn("h.csv");
    for (const [index, text] of texts.entries()) column.add(text, index + 2);
    return column.finish().map((time) => iso(time).slice(0, 10));
  }

  test("any row may prove the order", () => {
    expect(days("04.03.2026", "2026-01-02", "25.03.2026")).toEqual(["2026-03-04", "2026-01-02", "2026-03-25"]);
    expect(days("04/03/2026", "04/25/2026", "05/01/2026")).toEqual(["2026-04-03", "2026-04-25", "2026-05-01"]);
    expect(days("12/01/25", "12/31/25", "1/2/26")).toEqual(["2025-12-01", "2025-12-31", "2026-01-02"]);
  });

  test("with no proof, the first ambiguous line is refused", () => {
    expect(() => days("03.03.2026", "04.03.2026", "05.03.2026")).toThrow(/^h\.csv:3: .*ambiguous.*Write it as/);
    expect(() => days("26/03/04", "26/03/25")).toThrow(/^h\.csv:2: .*ambiguous/);
  });

  test("rows that prove opposite orders are refused", () => {
    expect(() => days("04/03/2026", "25/03/2026", "03/26/2026")).toThrow(/another order than line 3/);
  });
});
