import { expect, test } from "vitest";
import { readOutcomes } from "../../src/formats/outcomes.js";
import { jsonLines, refusalOf, save } from "./files.js";

test("judged rows are read with their lines, and unjudged ones left out", async () => {
  const file = save('Decision;Outcome;Reason\nd1;Good;\nd2;;not yet\nd3;CRITICAL;"paid; twice"\n');
  expect(await readOutcomes(file)).toStrictEqual({
    unjudged: 1,
    outcomes: [
      { id: "d1", good: true, line: 2 },
      { id: "d3", good: false, critical: true, reason: "paid; twice", line: 4 },
    ],
  });
});

test("id is preferred to decision", async () => {
  expect(await readOutcomes(save("decision,id,outcome\napprove,d1,yes\n"))).toMatchObject({ outcomes: [{ id: "d1" }] });
});

test("every word, boolean and number", async () => {
  const good = ["good", "TRUE", "Pass", " yes ", "1", "1.0", "1E+00", true, 1];
  const bad = ["BAD", "false", "fail", "No", "0", "0,00", false, 0];
  const file = save(jsonLines([...good, null, undefined, ...bad].map((outcome, row) => ({ id: `d${row}`, outcome }))));
  expect((await readOutcomes(file)).outcomes.map((row) => row.good)).toEqual([
    ...good.map(() => true),
    ...bad.map(() => false),
  ]);
});

test("unknown words and missing ids are refused with their lines, as plain text", async () => {
  const file = save("id,outcome\nd1,maybe\nd2,0.5\n,good\nd4,\u001b[31mbad\u009b\n");
  const { problems, message } = await refusalOf(readOutcomes(file));
  expect(problems.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
  expect(message).toContain(`${file}:2: "maybe" is not an outcome.`);
  expect(message.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("10,000 outcomes are read, and one more is refused", async () => {
  const full = `id,outcome\n${"d,good\n".repeat(10_000)}`;
  expect((await readOutcomes(save(full))).outcomes).toHaveLength(10_000);
  expect((await refusalOf(readOutcomes(save(`${full}d,bad\n`)))).message).toMatch(/:10002: .*more than 10,000/);
});

test("an id that is judged two ways is refused, with both lines", async () => {
  const { message } = await refusalOf(readOutcomes(save("id,outcome\nd1,bad\nd2,good\nd1,fail\nd1,good\n")));
  expect(message).toMatch(/:5: "d1" is bad on line 2 and good on line 5/);
});
