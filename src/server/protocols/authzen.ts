import { rolesFor } from "../../api/permissions.js";
import { evaluate, evaluateAll } from "../../features/authzen/evaluate.js";
import {
  configurationReply,
  evaluationInput,
  evaluationReply,
  evaluationsInput,
  evaluationsReply,
} from "../../features/authzen/shapes.js";
import { parseBody, readText } from "../input.js";
import type { Exchange, Protocol } from "./protocol.js";

const EVALUATION = "/access/v1/evaluation";
const EVALUATIONS = "/access/v1/evaluations";
/** Small, since every item of a batch may take a copy of the defaults. */
const EXPECTED = { media_type: "application/json", max_bytes: 256 * 1024 };

const roles = rolesFor("put calls to the gate");

async function bodyOf({ incoming, reserve }: Exchange): Promise<object> {
  return parseBody(await readText(incoming, EXPECTED, reserve));
}

export const AUTHZEN: Protocol = {
  name: "AuthZEN",
  routes: [
    {
      name: "evaluateAccess",
      method: "POST",
      path: EVALUATION,
      summary: "Put a call to the gate. Only `execute` is true",
      roles,
      input: evaluationInput,
      reply: evaluationReply,
      answer: async (session, exchange) => exchange.json(await evaluate(session, await bodyOf(exchange), exchange)),
    },
    {
      name: "evaluateAccesses",
      method: "POST",
      path: EVALUATIONS,
      summary: "Put up to 100 calls to the gate, in order",
      roles,
      input: evaluationsInput,
      reply: evaluationsReply,
      answer: async (session, exchange) => exchange.json(await evaluateAll(session, await bodyOf(exchange), exchange)),
    },
    {
      name: "authzenConfiguration",
      method: "GET",
      path: "/.well-known/authzen-configuration",
      summary: "Say where the AuthZEN routes are",
      reply: configurationReply,
      describe: (address) => ({
        policy_decision_point: address,
        access_evaluation_endpoint: address + EVALUATION,
        access_evaluations_endpoint: address + EVALUATIONS,
      }),
    },
  ],
  echoes: "x-request-id",
  refusal: ({ detail }) => ({ type: "text/plain; charset=utf-8", body: detail }),
  refusal_types: ["text/plain"],
};
