import type { EvalCycle, Rungs } from "rungs";
import { runEval } from "rungs/evals";
import type { Article, Story } from "./wire.js";
import type { Writer } from "./writer.js";

export interface Edition {
  cycle: EvalCycle;
  published: number;
  held: number;
}

/** One cycle of the job: write, score, and publish through the gate unless the cycle is blocked. */
export async function runEdition(
  rungs: Rungs,
  name: string,
  stories: Story[],
  writer: Writer,
  cache: string,
): Promise<Edition> {
  const items: Article[] = [];
  for (const [place, story] of stories.entries()) items.push({ ...story, body: await writer.write(story, place) });

  const version = writer.model;
  const cycle = await runEval(rungs, { eval: "articles", cycle: name, version, items, cache });
  if (cycle.blocked) return { cycle, published: 0, held: 0 };

  // A real pipeline would post to its site here.
  const publish = rungs.agent("newsroom", { version }).guard("publish", ({ id }: Article) => `/news/${id}`);
  const results = await Promise.all(items.map((article) => publish(article, { run: name, key: article.id })));
  const count = (status: string): number => results.filter((result) => result.status === status).length;
  return { cycle, published: count("executed"), held: count("held") };
}
