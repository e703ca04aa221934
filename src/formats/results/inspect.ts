import * as z from "zod";
import { isJsonObject } from "../../api/json.js";
import { quoted } from "../../policy/wording.js";
import { JsonArchive } from "./archive.js";
import { Scored, verdictOf } from "./inspect-score.js";
import { Conversation, stepsOf } from "./inspect-steps.js";
import { type Found, jsonValues, pathText, topValues } from "./json-stream.js";
import { labelsOf } from "./labels.js";
import type { Draft, Sink } from "./reader.js";
import { unreadable } from "./refusals.js";
import { bytesOf, type Source } from "./source.js";
import { Anything, digestOf, listOf, millisecondsOf, momentOf, Name, setupDigest, shaped, Text } from "./values.js";

const FORMAT = "Inspect";

const Header = z.object({
  status: Text,
  eval: z.object({
    run_id: Text,
    task_id: Text,
    task: z.string(),
    model: z.string(),
    created: Text,
    dataset: z.object({ sample_ids: listOf(Name) }).nullish(),
    config: z.object({ epochs: z.number().nullish(), approval: Anything }).nullish(),
    scorers: listOf(z.object({ name: z.string(), options: Anything })),
  }),
  plan: z.object({ steps: listOf(z.object({ solver: Text, params: Anything })), config: Anything }).nullish(),
  results: z.object({ scores: listOf(z.object({ scorer: Text })) }).nullish(),
});
type Header = z.output<typeof Header>;

const Sample = z.object({
  ...Conversation.shape,
  ...Scored.shape,
  id: Name,
  epoch: Name.nullish(),
  uuid: Text,
  input: Anything,
  choices: Anything,
  target: Anything,
  metadata: Anything,
  started_at: Text,
  total_time: z.number().nullish(),
});

export async function readInspectJson(source: Source, sink: Sink, at: string[]): Promise<void> {
  const log = new Log(await topValues(source, Object.keys(Header.shape)), sink);
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), at)) {
    log.add(found, pathText(found.path));
  }
  log.end();
}

export async function readInspectEval(source: Source, sink: Sink): Promise<void> {
  const archive = await JsonArchive.open(source);
  try {
    // The header is written last, so a run that was killed has only the journal's.
    const header = archive.members.get("header.json") ?? archive.members.get("_journal/start.json");
    if (!header) throw unreadable({ file: source.file }, "The zip archive is no Inspect log: it has no header.json");
    const log = new Log(await archive.read(header), sink);
    let done = 0;
    for (const [name, entry] of archive.members) {
      if (/^samples\/.*\.json$/s.test(name)) log.add(await archive.read(entry), pathText([name]));
      done += entry.compressedSize;
      sink.progress(Math.min(done, source.size));
    }
    log.end();
  } finally {
    archive.close();
  }
}

/** Turns the samples of one log into trials. */
class Log {
  private readonly header: Header;
  private readonly system: Draft["system"];
  /** The first scorer decides, as it gives Inspect's own headline figure. */
  private scorer: string | undefined;
  private readonly passedOver = new Set<string>();

  constructor(
    found: Found,
    private readonly sink: Sink,
  ) {
    this.header = shaped(Header, found, FORMAT);
    const { eval: run, plan, results } = this.header;
    this.system = { model: run.model, prompt: setupDigest(plan?.steps, plan?.config) };
    this.scorer = results?.scores[0]?.scorer ?? run.scorers[0]?.name.replace(/^.*\//, "");
  }

  add(found: Found, where: string): void {
    const { eval: run } = this.header;
    const sample = shaped(Sample, found, FORMAT);
    const scorers = Object.keys(sample.scores ?? {});
    this.scorer ??= scorers[0];
    for (const name of scorers) if (name !== this.scorer) this.passedOver.add(name);
    const verdict = verdictOf(sample, this.scorer);
    const { steps, hasApprovals } = stepsOf(sample, found, where);
    const draft: Draft = {
      system: this.system,
      suite: run.task,
      task: sample.id,
      trial: sample.epoch ?? undefined,
      id: sample.uuid ?? (run.run_id && digestOf([run.run_id, run.task_id, sample.epoch])),
      ...verdict,
      ...labelsOf(sample.metadata, verdict.outcome),
      steps,
      records_calls: steps.length > 0,
      records_approvals: hasApprovals || isJsonObject(run.config?.approval),
      latency_ms: millisecondsOf(sample.total_time),
      time: momentOf(sample.started_at ?? run.created),
      task_digest: digestOf([askedIn(sample.input), sample.choices]),
      scoring_digest: digestOf([sample.target, this.scorer ?? null, run.scorers[0]?.options ?? {}]),
    };
    this.sink.trial(draft, where);
  }

  end(): void {
    const { sink, passedOver } = this;
    const { status, eval: run } = this.header;
    if (status !== "success") sink.warn(`The run did not finish: its status is ${quoted(status ?? "started")}.`);
    sink.planned(run.dataset?.sample_ids ?? [], run.config?.epochs ?? 1);
    if (passedOver.size === 0) return;
    const others = [...passedOver]
      .slice(0, 5)
      .map((name) => quoted(name))
      .join(", ");
    sink.warn(`Only the first scorer, ${quoted(this.scorer ?? "")}, decides. Passed over: ${others}.`);
  }
}

/** Messages get new ids in every run. */
function askedIn(input: unknown): unknown {
  if (!Array.isArray(input)) return input;
  return input.map((message) => (isJsonObject(message) ? [message.role, message.content] : message));
}
