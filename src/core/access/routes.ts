import * as z from "zod";
import { ROLES } from "../../api/common.js";
import { reasonInput } from "../input.js";
import { pageOf, type Route, route, timestamp } from "../route.js";
import { identityInput } from "./roles.js";
import { createToken, getIdentity, listTokens, revokeToken, tokenInput, tokenQuery } from "./tokens.js";

const tokenFields = {
  id: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  agents: z.array(z.string()).nullable(),
  state: z.enum(["active", "expired", "revoked"]),
  created_at: timestamp,
  created_by: z.string(),
  expires_at: timestamp.nullable(),
  revoked_at: timestamp.nullable(),
};
const token = z.strictObject(tokenFields).meta({ id: "Token" });

export const ACCESS_ROUTES: Route[] = [
  route({
    name: "getIdentity",
    method: "GET",
    path: "/v1/identity",
    summary: "Say whose token this is",
    permission: null,
    reply: identityInput,
    handle: getIdentity,
  }),
  route({
    name: "createToken",
    method: "POST",
    path: "/v1/tokens",
    summary: "Make a token. Its secret is shown only here",
    permission: "administer",
    input: tokenInput,
    reply: z.strictObject({ ...tokenFields, token: z.string() }),
    handle: (session, { input }) => createToken(session, input),
  }),
  route({
    name: "listTokens",
    method: "GET",
    path: "/v1/tokens",
    summary: "List the tokens, oldest first",
    permission: "verify the ledger",
    input: tokenQuery,
    reply: pageOf(token),
    handle: (session, { input }) => listTokens(session, input),
  }),
  route({
    name: "revokeToken",
    method: "POST",
    path: "/v1/tokens/{id}/revoke",
    summary: "Revoke a token, from the next request on",
    permission: "administer",
    input: reasonInput,
    reply: token,
    handle: (session, { params, input }) => revokeToken(session, params.id, input),
  }),
];
