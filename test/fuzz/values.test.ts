import fc from "fast-check";
import { expect, test } from "vitest";
import { RungsError } from "../../src/api/errors.js";
import { parseDecimal } from "../../src/formats/decimal.js";
import { parseTime } from "../../src/formats/time.js";
import { TimeColumn } from "../../src/formats/time-column.js";
import { formatDuration, parseDuration } from "../../src/policy/duration.js";
import { parsePolicy } from "../../src/policy/load.js";
import { matchAction } from "../../src/policy/match-action.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { parseYamlValue } from "../../src/policy/read-json.js";
import { readLine } from "../../src/policy/shell/line.js";
import { matchesGlob } from "../../src/policy/tool-index.js";
import { CONTEXT } from "../shell/coding.js";
import { world } from "../support/world.js";
import { holds, orRefusal, soup } from "./support.js";

test("a duration is whole milliseconds that print and read back, or nothing", () => {
  const text = soup(["0", "1", "30", "1.5", ".", "9".repeat(16), "-", "e", "ms", "s", "m", "h", "d", " weeks"], 6);
  holds(
    fc.property(text, (typed) => {
      const ms = parseDuration(typed);
      return ms === undefined || (Number.isSafeInteger(ms) && ms >= 0 && parseDuration(formatDuration(ms)) === ms);
    }),
  );
});

test("a time is a real one, or is refused", () => {
  const pieces =
    "2026 26 03 4 13 31 00 99999 1772616600 - / . , : T Z + utc pm mar sept monday th ( ) [ ] 2026-03-04 4/3/26 9:30";
  return holds(
    fc.asyncProperty(soup(pieces.split(" "), 8), async (text) => {
      const time = await orRefusal(() => parseTime(text));
      return time instanceof RungsError || new Date(time).getTime() === time;
    }),
  );
});

test("a column of dates in any locale is read rightly or refused, whole or as it settles", () => {
  const days = fc.array(fc.integer({ min: 11_000, max: 22_000 }), { minLength: 1, maxLength: 4 });
  const formats = ["en-US", "en-GB", "de-DE", "nl-NL", "ja-JP", "hu-HU"].flatMap((locale) =>
    [{}, { dateStyle: "short" }].map((style) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...style })),
  );
  return holds(
    fc.asyncProperty(days, fc.constantFrom(...formats), fc.boolean(), async (counts, format, early) => {
      const times = counts.map((count) => count * 86_400_000);
      const column = new TimeColumn("file");
      const taken = times.flatMap((time, line) => {
        column.add(format.format(time), line);
        return early ? column.takeSettled() : [];
      });
      const rest = await orRefusal(() => column.finish());
      if (rest instanceof RungsError) expect(rest.message).toContain("ambiguous");
      else expect([...taken, ...rest]).toEqual(times);
    }),
  );
});

test("a number is finite, is nothing, or is refused", () =>
  holds(
    fc.asyncProperty(
      soup(["0", "1", "12", "345", ".", ",", "'", "-", "−", "+", "e", "e999", "٣", "１"], 8),
      async (text) => {
        const number = await orRefusal(() => parseDecimal("n", text));
        return number === null || number instanceof RungsError || Number.isFinite(number);
      },
    ),
  ));

test("a glob agrees with the regular expression that it stands for", () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  holds(
    fc.property(fc.array(text("a", "b"), { minLength: 2, maxLength: 4 }), text("a", "b"), (parts, name) => {
      return matchesGlob(parts, name) === new RegExp(`^${parts.join(".*")}$`).test(name);
    }),
  );
});

const SHELL = [
  "{a,b}",
  ..."; && || | & ( ) { } $( ` ' \" \\ $' ${ a:- $(( )) [[ ]] <( < > >> 2>&1 <<E <<< # * ? ~ $a a= .. / -c -- !".split(
    " ",
  ),
  ..."ls,cat,rm -rf,git,cd,sudo,env,xargs,eval,bash -c,find . -exec,timeout 1,npx,sed -i,rungs.yaml,\nE\n,f()"
    .split(",")
    .map((word) => `${word} `),
  ..."for a in b c; do,done,if,then,fi,case a in,esac,while,function".split(",").map((word) => ` ${word} `),
];

test("any shell line is classified under the coding preset", () => {
  const [agent] = parsePolicy(presetPolicy("claude-code")).agents;
  holds(
    fc.property(soup(SHELL, 16), (command) => {
      const { action, parts } = matchAction(agent, { tool: "Bash", args: { command }, context: CONTEXT });
      return action === null ? parts.unresolved !== null || parts.unmatched : parts.actions.includes(action);
    }),
  );
});

test("words that are quoted for a shell are read back as those words", () => {
  const word = soup(SHELL, 4).filter((text) => !/\p{C}/u.test(text));
  holds(
    fc.property(fc.array(word, { maxLength: 4 }), (words) => {
      const line = ["prog", ...words].map((each) => `'${each.replaceAll("'", "'\\''")}'`).join(" ");
      expect(readLine(line).commands.map((each) => each.words.map(({ text }) => text))).toEqual([["prog", ...words]]);
    }),
  );
});

test("YAML is plain data, or is refused", () => {
  const pieces = [
    "a: ",
    "\n  ",
    "\n",
    "- ",
    "[",
    "]",
    "{",
    "}",
    ", ",
    "&x ",
    "*x ",
    "<<: ",
    "? ",
    "!!int ",
    "|",
    '"',
    "'",
    "1",
    "#",
    "---",
  ];
  return holds(
    fc.asyncProperty(soup(pieces), async (text) => {
      const value = await orRefusal(() => parseYamlValue(text, "file"));
      return value instanceof RungsError ? value.problems[0].line > 0 : JSON.stringify(value) !== undefined;
    }),
  );
});

test("a cursor gives a page, or is refused", async () => {
  const { rungs, calls } = await world();
  await calls(2);
  const key = soup(["1", "-", "1e99", ".5", "dec_", "\x1f", "[", "]", '"', ",", "support"], 4);
  const cursor = fc.oneof(
    key,
    key.map((text) => Buffer.from(text).toString("base64url")),
  );
  const lists = ["Decisions", "Standings", "Receipts", "Runs", "Plans", "Traces", "EvalCycles", "FailureModes"];
  await holds(
    fc.asyncProperty(fc.constantFrom(...lists), cursor, async (list, after) => {
      const page = await orRefusal(() => rungs[`list${list}`]({ after }));
      return page instanceof RungsError ? page.code === "invalid_input" : Array.isArray(page.items);
    }),
  );
});
