// A publishing pipeline whose judges earn the right to stop it: npm run newsroom [-- --real] [FOLDER]
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type EmbeddedRungs, open } from "rungs";
import { parse, stringify } from "yaml";
import { type Edition, runEdition } from "./pipeline.js";
import { claimsIn, scriptedArticle, serveScriptedJudges } from "./scripted.js";
import { storiesOf } from "./wire.js";
import { hostedWriter, type Writer } from "./writer.js";

const DAY = 86_400_000;
const BAD_DAYS = [true, false, false, false, true, false];

const judges = await serveScriptedJudges();
try {
  const { values, positionals } = parseArgs({ options: { real: { type: "boolean" } }, allowPositionals: true });
  mkdirSync(".rungs", { recursive: true });
  const folder = positionals[0] ?? mkdtempSync(".rungs/newsroom-");
  await (values.real ? realEdition(folder) : scriptedWeek(folder));
  console.log(
    `\nLook further: node dist/rungs.js --db ${join(folder, "rungs.db")} evals, or eval-cycles, label or serve.`,
  );
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
} finally {
  judges.close();
}

async function scriptedWeek(folder: string): Promise<void> {
  console.log("The writer, the judges and the editor are scripted, and the days are simulated.");
  let now = Date.now() - (BAD_DAYS.length + 1) * DAY;
  const rungs = await open({ db: join(folder, "rungs.db"), clock: () => now });
  try {
    await rungs.applyPolicy({ text: policyText("scripted", false) });
    for (const [index, badDay] of BAD_DAYS.entries()) {
      now += DAY;
      const writer: Writer = {
        model: "scripted",
        write: async (story, place) => scriptedArticle(story, place, badDay),
      };
      await tell(rungs, await runEdition(rungs, `day ${index + 1}`, storiesOf(index + 1, 50), writer, folder));
      if (index < BAD_DAYS.length - 1) await labelAsEditor(rungs);
    }
  } finally {
    await rungs.close();
  }
}

/** Ten articles by a hosted model. Labelling them is left to you. */
async function realEdition(folder: string): Promise<void> {
  const writer = await hostedWriter();
  if (!writer) throw new Error("--real needs ANTHROPIC_API_KEY or OPENAI_API_KEY.");
  const hosted = Boolean(process.env.ANTHROPIC_API_KEY && process.env.OPENAI_API_KEY);
  console.log(
    `${writer.model} writes. The judges are ${hosted ? "hosted models" : "scripted, since real ones take both keys"}.`,
  );
  const rungs = await open({ db: join(folder, "rungs.db") });
  try {
    const { warnings } = await rungs.applyPolicy({ text: policyText(writer.model, hosted) });
    for (const { message } of warnings) console.log(`warning: ${message}`);
    const day = (await rungs.listEvalCycles({ limit: 1000 })).items.length + 1;
    await tell(rungs, await runEdition(rungs, `day ${day}`, storiesOf(day, 10), writer, folder));
  } finally {
    await rungs.close();
  }
}

function policyText(generator: string, hostedJudges: boolean): string {
  const policy = parse(readFileSync(new URL("rungs.yaml", import.meta.url), "utf8"));
  const scripted = (model: string) => ({
    provider: "openai",
    url: judges.url,
    model,
    family: model,
    price: { input: 0, output: 0 },
  });
  if (!hostedJudges) policy.judges = { first: scripted("scripted-a"), second: scripted("scripted-b") };
  policy.evals.articles.generator = generator;
  return stringify(policy);
}

async function labelAsEditor(rungs: EmbeddedRungs): Promise<void> {
  const editor = rungs.as({ name: "scripted-editor", role: "reviewer" });
  for (const { id, item } of (await editor.listEvalItems({ awaiting: "label" })).items) {
    const good = claimsIn(item?.body as string, item?.sources as string[]).every(({ supported }) => supported);
    await editor.labelEvalItem(id, { good, failed: good ? [] : ["groundedness"] });
  }
}

async function tell(rungs: EmbeddedRungs, { cycle, published, held }: Edition): Promise<void> {
  const score = (name: string) => cycle.scores.find((each) => each.name === name);
  const figures = [
    `persona ${score("persona")?.mean?.toFixed(2) ?? "not measured"}`,
    `groundedness ${score("groundedness")?.mean?.toFixed(3) ?? "not measured"}`,
    `banned phrases ${score("banned phrases")?.failed}`,
    `structure ${Math.round(100 * (score("structure")?.share ?? 0))}%`,
  ];
  const fate = cycle.blocked
    ? "publication blocked"
    : `${published} published${held > 0 ? `, ${held} held for a person` : ""}`;
  console.log(`\n${cycle.cycle}: ${figures.join(", ")}`);
  console.log(`  ${cycle.summary}; groundedness is ${score("groundedness")?.level.replace("_", "-")}; ${fate}`);
  for (const { judge, cause } of cycle.judges_degraded) console.log(`  the judge ${judge} failed: ${cause}`);
  if (cycle.receipt) console.log(`  ${(await rungs.getReceipt(cycle.receipt)).summary}`);
}
