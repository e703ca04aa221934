import { createHash } from "node:crypto";
import pLimit from "p-limit";
import type { Dial, JudgeDefinition } from "../../../api/eval-definitions.js";
import type { ItemScore } from "../../../api/evals.js";
import { openCache } from "./cache.js";
import type { Exhibit, Panel } from "./contract.js";
import { isBlank, type Opinion, opinionOf, panelScore, unscored } from "./marks.js";
import { type Model, type ModelOptions, openModel } from "./model.js";
import { briefOf, INSTRUCTIONS, questionOf, shuffled } from "./prompt.js";
import { openPurse } from "./purse.js";
import { openTally } from "./tally.js";

export interface PanelOptions {
  judges: readonly JudgeDefinition[];
  budget: number | null;
  /** The cycle's id. */
  cycle: string;
  seed: string;
  /** A folder. With null, nothing outlives the panel. */
  cache: string | null;
  /** Once it aborts, `score` rejects with its reason. */
  signal?: AbortSignal | undefined;
  env?: ModelOptions["env"];
}

/** Of an item's text and sources together, as JSON. */
const MAX_EXHIBIT_BYTES = 400_000;

const digestOf = (text: string) => createHash("sha256").update(text).digest("base64url");

export async function openPanel({
  judges,
  budget,
  cycle,
  seed,
  cache: folder,
  ...options
}: PanelOptions): Promise<Panel> {
  const cache = await openCache(folder, cycle);
  const purse = openPurse(cache, budget);
  const closing = new AbortController();
  const signal = AbortSignal.any(options.signal ? [closing.signal, options.signal] : [closing.signal]);
  const seats = judges.map((judge) => ({ judge, model: openModel(judge, { env: options.env, purse }) }));
  const tally = openTally(judges);
  const underWay = new Map<string, Promise<Opinion>>();
  // Keeps the judges in step: a quick one would spend the budget on items that no second family gets to see.
  const inWindow = pLimit(2 * Math.max(1, ...judges.map((judge) => judge.concurrency)));
  let spentAtClose: number | undefined;

  async function ask(model: Model, key: string, exhibit: Exhibit, dials: readonly Dial[]): Promise<Opinion> {
    const order = shuffled(dials, `${seed}:${key}`);
    const answer = await model.ask({ ...questionOf(exhibit, order, `${seed}:${key}`), signal });
    const opinion = answer.ok
      ? opinionOf(answer.value, order, exhibit.text)
      : { fault: answer.fault, message: answer.message };
    // A fault that was kept would outlive the mending of its endpoint.
    if ("marks" in opinion) cache.keep(key, opinion);
    return opinion;
  }

  function hear(exhibit: Exhibit, dials: readonly Dial[], fresh: boolean) {
    const sources = dials.map((dial) => (dial.kind === "groundedness" ? exhibit.sources.get(dial.name) : null));
    const shown = JSON.stringify([exhibit.text, sources]);
    const subject = digestOf(INSTRUCTIONS + JSON.stringify(dials.map(briefOf)) + shown);
    const fits = Buffer.byteLength(shown) <= MAX_EXHIBIT_BYTES;

    async function consult(judge: JudgeDefinition, model: Model): Promise<Opinion> {
      if (!fits)
        return { fault: "rejected", message: `An item and its sources are over ${MAX_EXHIBIT_BYTES / 1000} kB.` };
      const { name, provider, url, max_tokens } = judge;
      const key = digestOf(JSON.stringify([name, provider, url, judge.model, max_tokens, subject]));
      const known = cache.find(key, fresh) ?? underWay.get(key);
      if (known) return known;
      const asked = ask(model, key, exhibit, dials).finally(() => underWay.delete(key));
      underWay.set(key, asked);
      return asked;
    }

    return Promise.all(seats.map(async ({ judge, model }) => ({ judge, opinion: await consult(judge, model) })));
  }

  async function score(exhibit: Exhibit, dials: readonly Dial[], fresh: boolean): Promise<ItemScore[]> {
    signal.throwIfAborted();
    const asked = dials.filter((dial) => dial.kind === "rubric" || !isBlank(exhibit.sources.get(dial.name)));
    const heard = asked.length > 0 ? await hear(exhibit, asked, fresh) : [];
    for (const { judge, opinion } of heard) tally.count(judge, opinion);
    return dials.map((dial) =>
      asked.includes(dial) ? panelScore(dial, heard) : unscored(dial, "The item has no sources."),
    );
  }

  return {
    score: (exhibit, dials, { fresh = false } = {}) => inWindow(() => score(exhibit, dials, fresh)),
    report: () => ({
      cost: judges.every((judge) => judge.price) ? (spentAtClose ?? cache.spent()) : null,
      judges_degraded: tally.degraded(),
    }),
    problems: tally.problems,
    disown: cache.disown,
    async close() {
      closing.abort();
      await Promise.allSettled(underWay.values());
      if (spentAtClose !== undefined) return;
      spentAtClose = cache.spent();
      await cache.close();
    },
  };
}
