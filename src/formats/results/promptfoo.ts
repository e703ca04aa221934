import * as z from "zod";
import { counted } from "../../ladder/wording.js";
import { shortened } from "../../policy/wording.js";
import { jsonValues, pathText } from "./json-stream.js";
import { labelsOf } from "./labels.js";
import { Exchange, stepsOf } from "./promptfoo-steps.js";
import type { Draft, Sink } from "./reader.js";
import { bytesOf, type Source } from "./source.js";
import { PlainSpan, spanOf } from "./span.js";
import { Anything, digestOf, listOf, momentOf, Name, noteOf, promptDigest, shaped, Text, textOf } from "./values.js";

const FORMAT = "promptfoo";
const FAILED = { assertion: 1, error: 2 };
const MAX_NAME = 100;

const Vars = z.record(z.string(), z.unknown()).nullish();
const Grade = z.object({ pass: z.boolean().nullish(), assertion: z.looseObject({ type: Text }).nullish() });
const Result = Exchange.extend({
  id: Name.nullish(),
  provider: z.object({ id: Text, label: Text }),
  promptIdx: z.number().nullish(),
  description: Text,
  vars: Vars,
  testCase: z
    .object({ description: Text, vars: Vars, assert: Anything, threshold: Anything, metadata: Anything })
    .nullish(),
  success: z.boolean(),
  failureReason: z.number().nullish(),
  error: Anything,
  gradingResult: z.object({ reason: Text, componentResults: listOf(Grade.nullable()) }).nullish(),
  latencyMs: z.number().nullish(),
  traceId: Text,
});
type Result = z.output<typeof Result>;

/** One for each pair of prompt and provider, in output version 3. */
const Column = z.object({ raw: Text, label: Text, provider: Text });
const Trace = z.object({ traceId: z.string(), spans: listOf(PlainSpan) });

interface Survey {
  timestamp: string | null;
  /** `twin` counts from 1 among columns that differ only in the provider's settings, which results do not show. */
  columns: { template: string | null; twin: number }[];
  /** The names that tests with different assertions share. */
  ambiguous: Set<string>;
}

export async function readPromptfoo(source: Source, sink: Sink, at: string[]): Promise<void> {
  const half = (start: number) => (done: number) => sink.progress(Math.floor((start + done) / 2));
  const survey = await surveyOf(source, { ...sink, progress: half(0) }, at);
  let cached = 0;
  for await (const found of jsonValues(source.file, bytesOf(source, half(source.size)), at)) {
    const result = shaped(Result, found, FORMAT);
    const where = pathText(found.path);
    const [name, scoring] = [nameOf(result), scoringOf(result)];
    const verdict = verdictOf(result);
    const labels = labelsOf(result.testCase?.metadata, verdict.outcome);
    const draft: Draft = {
      system: systemOf(result, survey),
      task: scoring && survey.ambiguous.has(name) ? `${name} #${scoring.slice(0, 8)}` : name,
      id: result.id ?? (survey.timestamp && digestOf([survey.timestamp, found.path.at(-1)])),
      ...verdict,
      ...labels,
      ...stepsOf(result),
      trace_id: result.traceId ?? labels.trace_id,
      latency_ms: result.latencyMs,
      time: momentOf(survey.timestamp),
      task_digest: digestOf(varsOf(result)),
      scoring_digest: scoring,
    };
    sink.trial(draft, where);
    if (result.response?.cached) cached++;
  }
  if (cached === 0) return;
  sink.warn(
    `${counted(cached, "answer")} came from promptfoo's cache, and may repeat earlier ones. Run it with --no-cache.`,
  );
}

/** A first reading, for what lies around the results. It hands over the traces that the file holds. */
async function surveyOf(source: Source, sink: Sink, at: string[]): Promise<Survey> {
  const survey: Survey = { timestamp: null, columns: [], ambiguous: new Set() };
  const scorings = new Map<string, string>();
  const twins = new Map<string, number>();
  const summary = at[0]?.replace(/results\.\*$/, "");
  const selectors = [...at, `${summary}timestamp`, `${summary}prompts.*`, "traces.*"];
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), selectors)) {
    const key = found.path.findLast((step) => typeof step === "string");
    if (key === "timestamp") survey.timestamp = textOf(found.value);
    else if (key === "traces") {
      const { traceId, spans } = shaped(Trace, found, FORMAT);
      for (const span of spans) sink.span(spanOf(span, traceId));
    } else if (key === "prompts") {
      const column = shaped(Column, found, FORMAT);
      const twin = (twins.get(digestOf(column)) ?? 0) + 1;
      twins.set(digestOf(column), twin);
      survey.columns.push({ template: column.raw ?? null, twin });
    } else {
      const result = shaped(Result, found, FORMAT);
      const [name, scoring] = [nameOf(result), scoringOf(result)];
      if (scoring === null) continue;
      if ((scorings.get(name) ?? scoring) !== scoring) survey.ambiguous.add(name);
      scorings.set(name, scoring);
    }
  }
  return survey;
}

function systemOf({ provider, prompt, promptIdx }: Result, { columns }: Survey): Draft["system"] {
  const { template = null, twin = 1 } = columns[promptIdx ?? -1] ?? {};
  const label = prompt?.label ?? prompt?.display ?? template ?? "";
  // Such as openai:gpt-4.1. An address or a script names no model.
  const isModel = /^(?!exec:|python:|golang:|ruby:|webhook:|package:)[\w-]+:(?!\/\/)./.test(provider.id ?? "");
  return {
    model: isModel ? provider.id : null,
    provider: [provider.label, !isModel && provider.id, twin > 1 && `#${twin}`].filter(Boolean).join(" "),
    // A label can stay while its text changes.
    prompt: template === null || template === label ? brief(label) : `${brief(label)} ${promptDigest(template)}`,
  };
}

/** Not the test's number: each repeat has its own, and numbers shift when a test is added. */
function nameOf(result: Result): string {
  const vars = varsOf(result).map(([name, value]) => `${name}=${textOf(value) ?? ""}`);
  const description = result.testCase?.description ?? result.description;
  return brief([description, vars.join(", ")].filter(Boolean).join(": ")) || "test";
}

/** Without those that promptfoo sets anew in each run. */
function varsOf({ testCase, vars }: Result): [string, unknown][] {
  return Object.entries(testCase?.vars ?? vars ?? {})
    .filter(([name]) => !/^(__|_conversation$|sessionIds?$)/.test(name))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Version 2 shows a test's assertions only where they were tried. */
function scoringOf({ testCase, gradingResult }: Result): string | null {
  if (testCase) return digestOf([testCase.assert ?? [], testCase.threshold]);
  if (!gradingResult) return null;
  return digestOf(gradingResult.componentResults.map((grade) => digestOf(grade?.assertion)).sort());
}

function brief(text: string): string {
  if (text.length <= MAX_NAME && !text.includes("\n")) return text;
  return `${shortened(text.replace(/\s+/g, " "), MAX_NAME - 20)} ${promptDigest(text)}`;
}

function verdictOf({
  success,
  failureReason,
  error,
  gradingResult,
}: Result): Pick<Draft, "outcome" | "note" | "defect"> {
  if (success) return { outcome: "good" };
  // `error` is also set when an assertion fails.
  const broke = failureReason === FAILED.error || (failureReason !== FAILED.assertion && !gradingResult);
  if (broke) return { outcome: "error", note: noteOf(textOf(error)) };
  const failed = gradingResult?.componentResults.find((grade) => grade?.pass === false);
  return { outcome: "bad", defect: failed?.assertion?.type, note: noteOf(gradingResult?.reason ?? textOf(error)) };
}
