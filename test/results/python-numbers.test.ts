import fc from "fast-check";
import { expect, it } from "vitest";
import { PythonNumbers } from "../../src/formats/results/python-numbers.js";

it("replaces NaN and Infinity outside text and nothing else, however the bytes are split", () => {
  const text = fc.array(fc.constantFrom('"', "\\", "NaN", "Infinity", "é")).map((parts) => parts.join(""));
  const values = fc.array(fc.oneof(text, fc.constantFrom(Number.NaN, Infinity, -Infinity, 1)));
  fc.assert(
    fc.property(values, fc.integer({ min: 1, max: 12 }), (list, size) => {
      const bytes = Buffer.from(`[${list.map((one) => (typeof one === "string" ? JSON.stringify(one) : one))}]`);
      const numbers = new PythonNumbers();
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(numbers.asJson(bytes.subarray(at, at + size)));
      expect(JSON.parse(Buffer.concat(chunks).toString())).toEqual(list.map((one) => (Number.isNaN(one) ? null : one)));
    }),
    { seed: 4, numRuns: 1000 },
  );
});
