import * as z from "zod";
import { sha256 } from "../../../ledger/chain.js";
import { canonical } from "../../../ledger/json.js";
import { openModel } from "../judges/model.js";
import { type Diagnosis, diagnosisShape } from "./casebook.js";
import { type Context, head, stripperOf } from "./context.js";
import { fitsContext } from "./diff.js";
import { DIFF_PROMPT, diagnosisPrompt } from "./prompt.js";
import type { Settings } from "./settings.js";
import { UNKNOWN } from "./taxonomy.js";

const MAX_EVIDENCE = 8;
const LINE_CHARACTERS = 300;
/** A few characters occur in any log. */
const SHORTEST_QUOTE = 4;
const STEP_CHARACTERS = 1000;

/** The model, with no tools and no cache. Whatever it says is checked and stripped. */
interface Consultant {
  diagnose(context: Context): Promise<Diagnosis | { fault: string }>;
  draftDiff(context: Context, diagnosis: Diagnosis): Promise<string | null>;
}

/** Trust is earned by one model, with one prompt and taxonomy. */
export function versionOf({ model: { provider, model }, causes }: Settings): string {
  return `${model}@${sha256(canonical([provider, model, diagnosisPrompt(causes), DIFF_PROMPT])).slice(0, 8)}`;
}

export function consultant(settings: Settings): Consultant {
  const model = openModel(settings.model);
  const strip = stripperOf(settings);
  const replyShape = diagnosisShape.extend({
    cause: z.enum(Object.keys(settings.causes)),
    confidence: z.number().min(0).max(1),
  });
  return {
    async diagnose(context) {
      const answer = await model.ask({ ...diagnosisPrompt(settings.causes), user: JSON.stringify({ context }) });
      if (!answer.ok) return { fault: strip(`${answer.fault}: ${answer.message}`) };
      const reply = replyShape.safeParse(answer.value).data;
      if (!reply) return { fault: "malformed: The answer does not fit the schema." };
      const evidence = quotesIn(context, reply.evidence.map(strip));
      if (evidence.length > 0 || reply.cause === UNKNOWN)
        return { ...reply, evidence, next_step: head(strip(reply.next_step), STEP_CHARACTERS) };
      // It stays a diagnosis, so that inventing evidence costs the doctor a mark.
      const next_step = `Read the log. The model said ${reply.cause}, but quoted nothing that is in it.`;
      return { cause: UNKNOWN, confidence: 0, evidence, next_step };
    },
    async draftDiff(context, diagnosis) {
      if (settings.files.length === 0) return null;
      const answer = await model.ask({ ...DIFF_PROMPT, user: JSON.stringify({ context, diagnosis }) });
      const reply = answer.ok ? z.object({ diff: z.string() }).safeParse(answer.value).data : undefined;
      const diff = strip(reply?.diff ?? "").replace(/\n?$/, "\n");
      return fitsContext(diff, context) ? diff : null;
    },
  };
}

function quotesIn(context: Context, quotes: string[]): string[] {
  const lines = new Set(quotes.flatMap((quote) => quote.split("\n")).map((line) => line.trim()));
  return [...lines]
    .filter((line) => line.length >= SHORTEST_QUOTE && Object.values(context).some((text) => text.includes(line)))
    .slice(0, MAX_EVIDENCE)
    .map((line) => line.slice(0, LINE_CHARACTERS).toWellFormed());
}
