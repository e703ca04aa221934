import * as z from "zod";
import {
  type FailureMode,
  type FailureModeInput,
  type FailureModeQuery,
  FREQUENCIES,
  MITIGATIONS,
} from "../../../api/board-records.js";
import type { Page } from "../../../api/common.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput, prose } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import { viewedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { FAILURE_MODE_SET } from "./events.js";
import { FAILURES, type FailureRow, failureKey } from "./tables.js";
import { requirePast, zonedTime } from "./times.js";

const grades = { frequency: z.enum(FREQUENCIES).optional(), mitigation: z.enum(MITIGATIONS).optional() };

export const failureQuery = z.strictObject({
  agent: name.optional(),
  action: name.optional(),
  defect: name.optional(),
  ...grades,
  tested_before: zonedTime.optional(),
  ...paging,
});

export const failureInput = z.strictObject({
  agent: name,
  action: name,
  defect: name,
  ...grades,
  last_tested: zonedTime.optional(),
  note: prose.optional(),
});

/** By agent, action and defect. */
export async function listFailureModes(
  { store, identity }: Session,
  input: FailureModeQuery = {},
): Promise<Page<FailureMode>> {
  const { agent, action, defect, frequency, mitigation, tested_before, ...page } = parseInput(failureQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["agent = ?", agent],
    ["action = ?", action],
    ["defect = ?", defect],
    ["frequency = ?", frequency],
    ["mitigation = ?", mitigation],
    ["(last_tested IS NULL OR last_tested < ?)", tested_before && Date.parse(tested_before)],
    visibleTo(identity),
  ];
  return store.read((view) => viewedPage(view, FAILURES, filters, page, failureView));
}

export async function setFailureMode({ store, identity }: Session, input: FailureModeInput): Promise<FailureMode> {
  authorize(identity, "keep the register of failure modes");
  const { last_tested, note, ...mode } = parseInput(failureInput, input);
  authorize(identity, "keep the register of failure modes", mode.agent);
  return store.write(async (tx) => {
    // An action that has left the policy keeps its entries, and they can still be closed.
    if (!(await tx.rows.get(FAILURES, failureKey(mode)))) await requireAction(tx, mode);
    const tested = last_tested === undefined ? undefined : requirePast(tx, last_tested, "last_tested");
    const facts = { ...mode, last_tested: tested, by: identity.name, noted: note !== undefined };
    await tx.record(FAILURE_MODE_SET, facts, note ? { note } : undefined);
    return failureView(tx, await tx.rows.require(FAILURES, failureKey(mode)));
  });
}

async function failureView(view: View, { mitigation_at: _, ...row }: FailureRow): Promise<FailureMode> {
  const note = (await view.content(FAILURE_MODE_SET, row.note))?.note ?? null;
  return { ...structuredClone(row), last_tested: isoTime(row.last_tested), note };
}
