import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fault } from "../../src/formats/faults.js";
import { readTable } from "../../src/formats/table.js";
import { folder, jsonLines, refusalOf, save } from "./files.js";

const COLUMNS = { required: ["task", "human_minutes"], optional: ["note"] } as const;

async function read(content: string | Buffer) {
  const rows: { task: string; human_minutes: string; note: string; line: number; row: number }[] = [];
  await readTable(save(content), COLUMNS, (cells, line, row) => rows.push({ ...cells, line, row }));
  return rows;
}

describe("a table as people save it", () => {
  test.each<[string, string, number[]]>([
    ["commas", "task,human_minutes\na,1\nb,2\n", [2, 3]],
    ["semicolons", "task;human_minutes\na;1\nb;2", [2, 3]],
    ["tabs", "task\thuman_minutes\na\t1\nb\t2\n", [2, 3]],
    ["pipes", "task | human_minutes\na | 1\nb | 2\n", [2, 3]],
    ["a BOM and CRLF", "\uFEFFtask,human_minutes\r\na,1\r\nb,2\r\n", [2, 3]],
    ["mixed line ends", "task,human_minutes\ra,1\r\nb,2\n", [2, 3]],
    ["other header spellings", "TASK , Human Minutes\na,1\nb,2\n", [2, 3]],
    ["hyphens, order and extra columns", "human-minutes,x,task,\n1,y,a,\n2,z,b,\n", [2, 3]],
    ["blank rows", "\n\ntask;human_minutes\n\na;1\n;;;\n   \n\nb;2\n;\n\n", [5, 9]],
    ["a title", 'Task list, "March\nExported;today\n\ntask,human_minutes\na,1\nb,2\n', [5, 6]],
    ["a title in brackets", "[draft]\ntask,human_minutes\na,1\nb,2\n", [3, 4]],
    ["a code fence", "```csv\ntask,human_minutes\na,1\nb,2\n```\n", [3, 4]],
    ["fenced JSON Lines", '```\n{"task":"a","human_minutes":1}\n{"task":"b","human_minutes":2}\n```', [2, 3]],
    ["Excel's sep line", "sep=;\ntask;human_minutes\na;1\nb;2\n", [3, 4]],
    ["padding and quotes", '"task", "human_minutes"\n " a " ,\u00a01\n"b", "2" \n', [2, 3]],
    ["a repeated header", "task,human_minutes\na,1\n\uFEFFTask,Human Minutes\nb,2\n", [2, 4]],
    ["an optional last cell left off", "task,human_minutes,note\na,1\nb,2,\n", [2, 3]],
    ["JSON Lines", '\uFEFF\n{"task":"a","human_minutes":1}\r\n\n{"humanMinutes":" 2","Task":"b","note":null}', [2, 4]],
  ])("%s", async (_, content, lines) => {
    expect(await read(content)).toEqual([
      { task: "a", human_minutes: "1", note: "", line: lines[0], row: 1 },
      { task: "b", human_minutes: "2", note: "", line: lines[1], row: 2 },
    ]);
  });

  test("tab-separated text may hold bare quotes", async () => {
    expect(await read('task\thuman_minutes\tnote\na\t1\t{"x": 1}\n')).toMatchObject([{ note: '{"x": 1}' }]);
  });

  test("cells and lines survive quoting, blank lines and the edges of chunks", async () => {
    const note = fc.array(fc.constantFrom("a", "é", "😀", ",", ";", '"', "\n", " "), { maxLength: 30 });
    const rows = fc.array(fc.record({ note, blanks: fc.nat(2) }), { minLength: 1, maxLength: 20 });
    const property = fc.asyncProperty(rows, fc.constantFrom("\n", "\r\n", "\r"), async (pattern, end) => {
      let text = "task,human_minutes,note\n";
      let line = 2;
      const expected = [];
      for (let row = 1; text.length < 140_000; row++) {
        const { note: parts, blanks } = pattern[row % pattern.length] ?? expect.unreachable();
        const cell = parts.join("");
        text += `${"\n".repeat(blanks)}${"t".repeat(50)},${row},"${cell.replaceAll('"', '""')}"\n`;
        expected.push({ task: "t".repeat(50), human_minutes: `${row}`, note: cell.trim(), line: line + blanks, row });
        line += blanks + cell.split("\n").length;
      }
      expect(await read(text.replaceAll("\n", end))).toEqual(expected);
    });
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  test("progress rises to the size of the file", async () => {
    const content = `task,human_minutes\n${"a,1\n".repeat(50_000)}`;
    const calls: number[][] = [];
    const result = await readTable(save(content), COLUMNS, () => {}, { onProgress: (...call) => calls.push(call) });
    expect(result).toEqual({ rows: 50_000 });
    expect(calls.length).toBeGreaterThan(1);
    expect(calls.at(-1)).toEqual([content.length, content.length]);
  });
});

describe("a refusal names the cause and the line", () => {
  const good = { task: "a", human_minutes: 1 };
  test.each<[string | Buffer, number | undefined, RegExp]>([
    ["", undefined, /is empty/],
    [" \n\n", undefined, /is empty/],
    [Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), undefined, /not UTF-8 text/],
    [Buffer.from("\uFEFFtask,human_minutes\n", "utf16le"), undefined, /CSV UTF-8/],
    [Buffer.from("task,human_minutes\ncafé,1\n", "latin1"), 2, /CSV UTF-8/],
    [Buffer.from("task,human_minutes\r\na,1\r\nb,1\xe9", "latin1"), 3, /Windows-1252/],
    ["a,1\nb,2\n", 1, /no header.*task, human_minutes/],
    ["Title\ntask;minutes\na;1\n", 2, /no column human_minutes.*"task", "minutes"/],
    ["task,human_minutes,Task\na,1,b\n", 1, /Two columns are named task/],
    ["task,human_minutes\na,1\n\nb,1,5\n", 4, /3 cells, and the header has 2/],
    ["task,human_minutes\na,1\nb", 3, /1 cell, and the header has 2/],
    ['task,human_minutes\na,1\n\n"b,2\nc,3\n', 4, /never closed/],
    ['task,human_minutes\n"a,1\n"b",2\n', 2, /out of place/],
    [`${jsonLines([good])}{"task":"b",\n`, 2, /not a whole JSON object/],
    [`${jsonLines([good])}{"task":"b"},{"task":"c"}\n`, 2, /not a whole JSON object/],
    [`${jsonLines([good])}[1]\n`, 2, /not a whole JSON object/],
    [`k":"b"}\n${jsonLines([good])}`, 1, /not a whole JSON object/],
    [JSON.stringify([good]), 1, /JSON list, not JSON Lines/],
    [JSON.stringify([good], null, 2), 1, /JSON list, not JSON Lines/],
    [jsonLines([good, { ...good, note: {} }]), 2, /note is a list or an object/],
    [jsonLines([{ ...good, Task: "b" }]), 1, /name one field/],
    ['{"task":12345678901234567890,"human_minutes":1}', 1, /too large a number/],
    [jsonLines([{ task: "a", minutes: 1 }]), 1, /No row has the field human_minutes/],
    [`task,human_minutes\na,1\n${"x".repeat(1_100_000)},1\n`, 3, /line is longer than the limit/],
    [`task,human_minutes\na,1\n"${"x,1\n".repeat(300_000)}`, 3, /row is longer than the limit/],
  ])("case %#", async (content, line, cause) => {
    const file = save(content);
    const { message, problems } = await refusalOf(readTable(file, COLUMNS, () => {}));
    expect(message).toMatch(cause);
    expect(message.startsWith(line === undefined ? `${file}: ` : `${file}:${line}: `)).toBe(true);
    expect(problems[0]).toMatchObject({ file, fix: expect.any(String) });
    expect(problems[0]?.line).toBe(line);
  });

  test("a missing file, and a directory", async () => {
    expect((await refusalOf(readTable(join(folder, "none"), COLUMNS, () => {}))).message).toMatch(/no such file/);
    expect((await refusalOf(readTable(folder, COLUMNS, () => {}))).message).toMatch(/directory/);
  });

  test("the caller's faults are shown together, each once, and end the reading early", async () => {
    let seen = 0;
    const file = save(`task,human_minutes\na,1\nb,1\nc,1\n${"b,1\n".repeat(10_000)}`);
    const { problems } = await refusalOf(
      readTable(file, COLUMNS, ({ task }) => {
        seen++;
        if (task !== "a") throw fault(`No ${task}`, "Mend it.");
      }),
    );
    expect(problems).toEqual([
      { file, line: 3, message: "No b", fix: "Mend it." },
      { file, line: 4, message: "No c", fix: "Mend it." },
    ]);
    expect(seen).toBeLessThan(200);
  });

  test("a bug in the caller is not blamed on the file", async () => {
    const bug = Object.assign(new TypeError("bug"), { code: "ENOENT" });
    const fail = () => {
      throw bug;
    };
    const file = save("task,human_minutes\na,1\n");
    await expect(readTable(file, COLUMNS, fail)).rejects.toBe(bug);
    await expect(readTable(file, COLUMNS, () => {}, { onProgress: fail })).rejects.toBe(bug);
  });
});

test.each([0, 1, 2, 3, 4, 5, 6])("a bad byte has its line, wherever a chunk of the file ends (%i)", async (shift) => {
  const sound = Buffer.from(`task,human_minutes\r\n${"x".repeat(shift + 1)},1\r\n${"€,1\r\n".repeat(12_000)}`);
  const file = save(Buffer.concat([sound, Buffer.from("café,1\r\nb,1\r\n", "latin1")]));
  const { problems } = await refusalOf(readTable(file, { required: ["task"] }, () => {}));
  expect(problems).toMatchObject([{ line: 12_003 }]);
});
