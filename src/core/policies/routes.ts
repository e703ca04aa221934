import * as z from "zod";
import { rung } from "../input.js";
import { pageOf, type Route, route, timestamp } from "../route.js";
import { applyPolicy, policyInput } from "./apply.js";
import { getPolicy, listPolicyVersions, policyQuery, policyVersionQuery } from "./read.js";

const text = z.string();
const effect = z.strictObject({
  agent: text,
  action: text,
  version: text,
  effect: z.enum(["started", "new_attempt", "demoted", "removed"]),
  rung: rung.optional(),
});
const warning = z.strictObject({
  agent: text,
  action: text,
  code: z.enum(["rung_raised", "limit_reset", "start_ignored", "judge_family"]),
  message: text,
});

const version = z.strictObject({ policy_version: z.int(), time: timestamp, by: text });

export const POLICY_ROUTES: Route[] = [
  route({
    name: "getPolicy",
    method: "GET",
    path: "/v1/policy",
    summary: "Read the policy in force, or an earlier version",
    permission: "read evidence",
    input: policyQuery,
    reply: version.extend({ text: text.nullable() }),
    handle: (session, { input }) => getPolicy(session, input),
  }),
  route({
    name: "listPolicyVersions",
    method: "GET",
    path: "/v1/policy/versions",
    summary: "List who applied each policy and when, newest first",
    permission: "read evidence",
    input: policyVersionQuery,
    reply: pageOf(version),
    handle: (session, { input }) => listPolicyVersions(session, input),
  }),
  route({
    name: "applyPolicy",
    method: "PUT",
    path: "/v1/policy",
    summary: "Apply a policy, given as YAML text",
    permission: "administer",
    input: policyInput,
    reply: z.strictObject({
      policy_version: z.int(),
      changed: z.boolean(),
      effects: z.array(effect),
      warnings: z.array(warning),
    }),
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { input }) => applyPolicy(session, input),
  }),
];
