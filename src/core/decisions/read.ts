import * as z from "zod";
import type { Identity, Page } from "../../api/common.js";
import { DECISION_STATES, type Decision, type DecisionQuery } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { idFloor } from "../../ledger/ids.js";
import { KeyedHash } from "../../ledger/keyed.js";
import { conditionProblems, evaluateCondition } from "../../policy/conditions.js";
import { CONTENTS } from "../../store/log.js";
import { cursorFor, DEFAULT_PAGE_SIZE, type Filter, findPage } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, maySee, visibleTo } from "../access/roles.js";
import { shownInRun } from "../canaries/runs.js";
import { moment, name, paging, parseInput, parseUtc, prose } from "../input.js";
import { personOf } from "../reviewers/tables.js";
import type { Session } from "../session.js";
import { AWAITING_OUTCOME, DECISIONS, type DecisionRow, QUEUES } from "./tables.js";
import { decisionViewFor, shownContents } from "./view.js";

/** A page ends early once this much has been read for it, so that no listing holds up the gate or fills memory. */
const ROWS_PER_SEARCH = 1000;
const CHARACTERS_PER_PAGE = 16 * 1024 * 1024;

/** Few enough that their content fits in memory, however large each is. */
const READ_AHEAD = 16;

export const decisionQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  version: name.optional(),
  run: name.optional(),
  subject: name.optional(),
  state: z.enum(DECISION_STATES).optional(),
  reviewer: name.optional(),
  veto: z.boolean().optional(),
  awaiting: z.literal("outcome").optional(),
  since: moment.optional(),
  until: moment.optional(),
  where: prose.optional(),
  search: name.optional(),
  order: z.enum(["oldest", "newest"]).optional(),
  ...paging,
});

/** Another agent's decision is not found, rather than forbidden, so that ids cannot be probed. */
export async function requireDecision(view: View, identity: Identity, id: string): Promise<DecisionRow> {
  const row = await view.rows.get(DECISIONS, parseInput(name, id, "id"));
  if (row && maySee(identity, row.agent) && !(row.canary && identity.role === "agent")) return row;
  throw new RungsError("not_found", `There is no decision ${id}.`);
}

export async function getDecision({ store, identity }: Session, id: string): Promise<Decision> {
  return store.read(async (view) => decisionViewFor(view, await requireDecision(view, identity, id), identity));
}

export async function listDecisions({ store, identity }: Session, input: DecisionQuery = {}): Promise<Page<Decision>> {
  const query = parseInput(decisionQuery, input);
  authorize(identity, "read evidence", query.agent);
  const { where, search, after, limit = DEFAULT_PAGE_SIZE } = query;
  const [problem] = where === undefined ? [] : conditionProblems(where, ["tool", "args", "context", "output"]);
  if (problem)
    throw new RungsError("invalid_input", `where: ${problem.message}${problem.fix ? `. ${problem.fix}` : ""}`);

  // An evaluator answers no holds, and a canary among the calls that it judges would fail its whole batch.
  const onlyReal: Filter = identity.role === "evaluator" ? ["canary IS NULL"] : undefined;
  const filters = [...filtersFor(query), visibleTo(identity), onlyReal];
  const page = {
    after,
    limit: (where ?? search) === undefined ? limit : ROWS_PER_SEARCH,
    descending: query.order === "newest",
  };
  return store.read(async (view) => {
    const subject = query.subject && new KeyedHash(view.head.secret).fingerprint("subject", query.subject);
    const found = await findPage(view.rows, DECISIONS, [...filters, ["subject = ?", subject]], page);
    const items: Decision[] = [];
    for (const [index, row] of found.items.entries()) {
      if (index % READ_AHEAD === 0)
        await view.rows.getMany(CONTENTS, found.items.slice(index, index + READ_AHEAD).flatMap(shownContents));
      const decision = await decisionViewFor(view, row, identity);
      if (matches(decision, where) && mentions(decision, search)) items.push(decision);
      const full = items.length === limit || view.rows.charactersRead > CHARACTERS_PER_PAGE;
      if (full && row !== found.items.at(-1)) return { items, next: cursorFor(row.id) };
    }
    return { items, next: found.next };
  });
}

function filtersFor({
  agent,
  action,
  version,
  run,
  state,
  reviewer,
  veto,
  awaiting,
  since,
  until,
}: DecisionQuery): Filter[] {
  return [
    ["agent = ?", agent],
    ["action = ?", action],
    ["version = ?", version],
    run === undefined ? undefined : shownInRun({ agent, run }),
    [state && QUEUES.includes(state) ? "queue = ?" : "state = ?", state],
    ["key IN (SELECT decision FROM answers WHERE person = ?)", reviewer && personOf(reviewer)],
    veto ? [`queue = 'held' AND doc NOT LIKE '%"proceeds_at":null%'`] : undefined,
    awaiting && [AWAITING_OUTCOME],
    ["key >= ?", since && idFloor("dec", parseUtc(since))],
    ["key < ?", until && idFloor("dec", parseUtc(until))],
  ];
}

function matches({ tool, args, context, result }: Decision, where: string | undefined): boolean {
  if (where === undefined) return true;
  const evaluated = evaluateCondition(where, { tool, args, context, output: result?.output ?? null });
  return evaluated.ok && evaluated.value;
}

function mentions(decision: Decision, search: string | undefined): boolean {
  if (search === undefined) return true;
  const { id, action, tool, run, args, original_args, context, reason, review, result, evidence } = decision;
  const said = [review?.by, review?.reason, result?.output, evidence?.judgments.map((each) => each.reason)];
  const wanted = search.toLowerCase();
  const holds = (value: unknown): boolean =>
    typeof value === "object" || value === undefined
      ? Object.values(value ?? {}).some(holds)
      : String(value).toLowerCase().includes(wanted);
  return holds([id, action, tool, run, args, original_args, context, reason, said]);
}
