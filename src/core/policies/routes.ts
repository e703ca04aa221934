import * as z from "zod";
import { type Route, route, timestamp } from "../route.js";
import { applyPolicy, getPolicy, policyInput } from "./apply.js";

const text = z.string();
const effect = z.strictObject({
  agent: text,
  action: text,
  version: text,
  effect: z.enum(["started", "new_attempt", "demoted"]),
});

export const POLICY_ROUTES: Route[] = [
  route({
    name: "getPolicy",
    method: "GET",
    path: "/v1/policy",
    summary: "Read the policy in force",
    permission: "read evidence",
    reply: z.strictObject({ policy_version: z.int(), time: timestamp, by: text, text: text.nullable() }),
    handle: getPolicy,
  }),
  route({
    name: "applyPolicy",
    method: "PUT",
    path: "/v1/policy",
    summary: "Apply a policy, given as YAML text",
    permission: "administer",
    input: policyInput,
    reply: z.strictObject({ policy_version: z.int(), changed: z.boolean(), effects: z.array(effect) }),
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { input }) => applyPolicy(session, input),
  }),
];
