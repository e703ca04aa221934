import * as z from "zod";
import type { Page } from "../../api/common.js";
import type { Standing, StandingQuery } from "../../api/standings.js";
import { demotionOutlook, nextRung } from "../../ladder/outlook.js";
import { inForce } from "../../ladder/signatures.js";
import { unjudgedUnits } from "../../ladder/standing.js";
import { describeStanding } from "../../ladder/wording.js";
import { joinKey } from "../../ledger/events.js";
import { cursorFor, DEFAULT_PAGE_SIZE, findPage, keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, visibleTo } from "../access/roles.js";
import { isoTime, name, paging, parseInput, rung } from "../input.js";
import { type Governed, governing } from "../policies/current.js";
import { reviewTimeOn } from "../reviewers/review-time.js";
import { REVIEW_TIMES } from "../reviewers/tables.js";
import { holdsOf } from "../scores/holds.js";
import type { Session } from "../session.js";
import { stopOn } from "../stops/table.js";
import { attentionOf, isStale } from "./attention.js";
import { evalsOf } from "./evals.js";
import { cyclesOfAttempt, isRegistered, isRetired, numberOfAttempt } from "./lookup.js";
import { loadMarks } from "./mark-pages.js";
import { refOf, STANDINGS, type StandingRow, standingKey } from "./tables.js";

/** A page of a search ends once this many have been looked at. */
const ROWS_PER_SEARCH = 1000;

export const standingQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  rung: rung.optional(),
  search: name.optional(),
  ...paging,
});

/** The standings of the actions in the policy, by agent, action and version. */
export async function listStandings({ store, identity }: Session, input: StandingQuery = {}): Promise<Page<Standing>> {
  const { agent, action, after, limit = DEFAULT_PAGE_SIZE, ...wanted } = parseInput(standingQuery, input);
  authorize(identity, "read evidence", agent);
  const prefix = agent === undefined ? undefined : keyPrefix(action === undefined ? agent : joinKey(agent, action));
  const page = { after, limit: wanted.rung || wanted.search ? ROWS_PER_SEARCH : limit };
  return store.read(async (view) => {
    const found = await findPage(view.rows, STANDINGS, [prefix, ["action = ?", action], visibleTo(identity)], page);
    await view.rows.getMany(
      REVIEW_TIMES,
      found.items.map(({ step }) => step.receipt),
    );
    const items: Standing[] = [];
    for (const row of found.items) {
      const governed = matches(row, wanted) && (await governing(view, row));
      if (governed) items.push(await standingView(view, governed, row));
      if (items.length === limit && row !== found.items.at(-1)) return { items, next: cursorFor(standingKey(row)) };
    }
    return { items, next: found.next };
  });
}

function matches({ agent, action, version, step }: StandingRow, { rung, search = "" }: StandingQuery): boolean {
  const names = [agent, action, version];
  return (rung ?? step.rung) === step.rung && names.some((each) => each.toLowerCase().includes(search.toLowerCase()));
}

export async function standingView(view: View, { agent, action }: Governed, row: StandingRow): Promise<Standing> {
  const { rung, basis, receipt } = row.step;
  const { since, good, bad, settling } = row.attempt;
  const number = await numberOfAttempt(view, row);
  const marks = await loadMarks(view.rows, row.stint.id, row.stint.picked);
  const position = {
    action,
    state: row,
    marks,
    number,
    cycles: await cyclesOfAttempt(view, row, marks),
    evals: await evalsOf(view, row),
    holds: await holdsOf(view, action, row),
    now: view.now,
  };
  const { ahead } = position.holds;
  const outlook = {
    attempt: { number, since: isoTime(since), good, bad, settling, unjudged: unjudgedUnits(row) },
    next: nextRung(position),
    demotion: demotionOutlook(position),
  };
  return {
    ...refOf(row),
    rung,
    basis,
    receipt,
    since: isoTime(row.rung_since),
    effect: action.effect,
    mode: agent.mode,
    owner: agent.owner,
    registered: await isRegistered(view, row),
    retired: await isRetired(view, row),
    stopped: (await stopOn(view, row)) !== undefined,
    stale: isStale(row, view.now),
    attention: (await isRetired(view, row)) ? [] : await attentionOf(view, action, row),
    review_time: await reviewTimeOn(view, receipt),
    ...structuredClone({ contradicted: row.contradicted, bar: row.stint.bar, lifetime: row.lifetime }),
    signers: action.signers ? structuredClone(action.signers) : null,
    signatures: inForce(row.signatures ?? [], view.now).map((each) => ({ ...each, time: isoTime(each.time) })),
    ...outlook,
    summary: describeStanding(outlook) + (ahead ? ` It cannot reach autonomous while ${ahead}.` : ""),
  };
}
