import * as z from "zod";
import type { Page } from "../../api/common.js";
import type { Reviewer, ReviewerQuery } from "../../api/oversight.js";
import type { Filter } from "../../store/paging.js";
import { authorize } from "../access/roles.js";
import { name, paging, parseInput } from "../input.js";
import { viewedPage } from "../records.js";
import type { Session } from "../session.js";
import { amongAgents, reviewerView } from "./figures.js";
import { personOf, REVIEWERS } from "./tables.js";

export const reviewerQuery = z.strictObject({ agent: name.optional(), name: name.optional(), ...paging });

/** By name. A reviewer sees only their own figures. */
export async function listReviewers({ store, identity }: Session, input: ReviewerQuery = {}): Promise<Page<Reviewer>> {
  const { agent, name: person, ...page } = parseInput(reviewerQuery, input);
  authorize(identity, "read reviewers' figures", agent);
  const agents = agent === undefined ? identity.agents : [agent];
  const [among, ...names] = amongAgents(agents);
  const filters: Filter[] = [
    ["key = ?", person && personOf(person)],
    identity.role === "reviewer" ? ["key = ?", personOf(identity.name)] : undefined,
    agents && [`EXISTS (SELECT 1 FROM answers WHERE person = reviewers.key AND ${among})`, ...names],
  ];
  return store.read((view) => viewedPage(view, REVIEWERS, filters, page, (_, row) => reviewerView(view, row, agents)));
}
