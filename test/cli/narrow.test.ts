import { expect, onTestFinished, test } from "vitest";
import { table } from "../../src/cli/terminal/layout.js";
import { render } from "../../src/cli/terminal/text.js";

function linesAt(columns: number | undefined) {
  const before = process.stdout.columns;
  onTestFinished(() => void Object.assign(process.stdout, { columns: before }));
  Object.assign(process.stdout, { columns });
  const rows = [{ cells: ["refund.issue", "autonomous", "401 calls"], notes: ["A note."] }];
  return table(["ACTION", "RUNG", "LIFETIME"], rows).map((line) => render(line, false));
}

test("a column that does not fit the terminal goes beneath its row", () => {
  expect(linesAt(34)).toEqual(["ACTION        RUNG", "refund.issue  autonomous", "  lifetime: 401 calls", "  A note."]);
});

test.each([35, undefined])("with %s columns, a row stays on one line", (columns) => {
  expect(linesAt(columns)[1]).toBe("refund.issue  autonomous  401 calls");
});
