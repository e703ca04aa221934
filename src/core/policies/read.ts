import * as z from "zod";
import type { PolicyVersion, RecordedPolicy } from "../../api/administration.js";
import type { Page, PageQuery } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { POLICY_APPLIED } from "../../ladder/events.js";
import { authorize } from "../access/roles.js";
import { isoTime, paging, parseInput } from "../input.js";
import type { Session } from "../session.js";
import { currentPolicyRow } from "./current.js";
import { appliedAs } from "./history.js";

/** Each is read whole, and may run to megabytes. */
const MAX_PAGE = 20;

export const policyQuery = z.strictObject({ policy_version: z.int().min(1).optional() });
export const policyVersionQuery = z.strictObject({
  after: z
    .string()
    .regex(/^\d{1,9}$/, "must be the `next` of the previous page")
    .optional(),
  limit: paging.limit,
});

export async function getPolicy(
  { store, identity }: Session,
  input: { policy_version?: number } = {},
): Promise<RecordedPolicy> {
  authorize(identity, "read evidence", null);
  const { policy_version: wanted } = parseInput(policyQuery, input);
  return store.read(async (view) => {
    const row = wanted === undefined ? await currentPolicyRow(view) : await appliedAs(view, wanted);
    if (!row)
      throw new RungsError(
        "not_found",
        wanted ? `There is no policy version ${wanted}.` : "No policy has been applied.",
      );
    return { ...versionView(row), text: (await view.content(POLICY_APPLIED, row.seq))?.text ?? null };
  });
}

/** Newest first. */
export async function listPolicyVersions(
  { store, identity }: Session,
  input: PageQuery = {},
): Promise<Page<PolicyVersion>> {
  authorize(identity, "read evidence", null);
  const { after = Infinity, limit = MAX_PAGE } = parseInput(policyVersionQuery, input);
  return store.read(async (view) => {
    const items: PolicyVersion[] = [];
    let next = Math.min(Number(after) - 1, (await currentPolicyRow(view))?.policy_version ?? 0);
    for (; next > 0 && items.length < Math.min(limit, MAX_PAGE); next--) {
      const row = await appliedAs(view, next);
      if (row) items.push(versionView(row));
    }
    return { items, next: next > 0 ? String(next + 1) : null };
  });
}

function versionView({
  policy_version,
  time,
  by,
}: {
  policy_version: number;
  time: number;
  by: string;
}): PolicyVersion {
  return { policy_version, time: isoTime(time), by };
}
