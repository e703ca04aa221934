import * as z from "zod";
import type { Overview } from "../../api/reports.js";
import { ATTENTION_CODES, type Standing } from "../../api/standings.js";
import { authorize, maySee, visibleTo } from "../../core/access/roles.js";
import { name, parseInput } from "../../core/input.js";
import { currentPolicy, type Governed, governing } from "../../core/policies/current.js";
import type { Session } from "../../core/session.js";
import { attentionOf } from "../../core/standings/attention.js";
import { standingView } from "../../core/standings/list.js";
import { isRetired } from "../../core/standings/lookup.js";
import { STANDINGS, type StandingRow } from "../../core/standings/tables.js";
import { findPage } from "../../store/paging.js";

const ATTENTION_SHOWN = 50;
/** Standings for each look at the store, so that the gate's own requests come in between. */
const BATCH = 1000;

export const agentQuery = z.strictObject({ agent: name.optional() });

export async function getOverview({ store, identity }: Session, input: { agent?: string } = {}): Promise<Overview> {
  authorize(identity, "read evidence");
  const { agent } = parseInput(agentQuery, input);
  authorize(identity, "read evidence", agent);
  const rungs = { shadow: 0, advisory: 0, assisted: 0, autonomous: 0 };
  const pressing: { rank: number; governed: Governed; row: StandingRow }[] = [];
  let after: string | null | undefined;
  while (after !== null) {
    const page = { after, limit: BATCH };
    after = await store.read(async (view) => {
      const found = await findPage(view.rows, STANDINGS, [["agent = ?", agent], visibleTo(identity)], page);
      for (const row of found.items) {
        const governed = await governing(view, row);
        if (!governed || (await isRetired(view, row))) continue;
        rungs[row.step.rung]++;
        const [first] = await attentionOf(view, governed.action, row);
        if (first) pressing.push({ rank: ATTENTION_CODES.indexOf(first.code), governed, row });
      }
      return found.next;
    });
  }

  pressing.sort((one, other) => one.rank - other.rank || other.row.rung_since - one.row.rung_since);
  return store.read(async (view) => {
    const items: Standing[] = [];
    for (const { governed, row } of pressing.slice(0, ATTENTION_SHOWN))
      items.push(await standingView(view, governed, row));
    const agents = ((await currentPolicy(view))?.policy.agents ?? []).map((each) => each.name);
    return {
      agents: agents.filter((each) => maySee(identity, each)),
      rungs,
      attention: { total: pressing.length, items },
    };
  });
}
