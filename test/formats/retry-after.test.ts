import { expect, it } from "vitest";
import { retryAfterMs } from "../../src/formats/retry-after.js";

const asked = (value) => retryAfterMs(new Headers(value === undefined ? {} : { "retry-after": value }));

it("reads Retry-After as seconds or as a date", () => {
  expect(["0", "0.05", "120", "Wed, 21 Oct 2015 07:28:00 GMT"].map(asked)).toEqual([0, 50, 120_000, 0]);
  const ahead = asked(new Date(Date.now() + 3_600_000).toUTCString());
  expect(Math.round(ahead / 60_000)).toBe(60);
  expect([undefined, "", "soon"].map(asked)).toEqual([null, null, null]);
});
