import { setImmediate as nextTurn } from "node:timers/promises";
import type { Role } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { rolesFor } from "../../api/permissions.js";
import { DECISION_ID } from "../../api/telemetry.js";
import { authorize } from "../../core/access/roles.js";
import type { Session } from "../../core/session.js";
import type { Sender } from "./agents.js";
import { answerTaker, TOOL_DECISION } from "./claude-code.js";
import { takeEvaluations } from "./evaluations.js";
import { EVALUATION } from "./findings.js";
import { ancestry, shareContent } from "./nesting.js";
import { requestOf, type ToolSpan } from "./observe.js";
import type { Telemetry, TracedSpan } from "./records.js";
import { takeDecidedSpan, takeToolSpan } from "./spans.js";
import { count, emptyTally, isFaultOfItem, type Taken, type Tally } from "./tally.js";

/** Few enough that an export never keeps a verdict or a stop waiting for long. */
const AT_ONCE = 50;
const MAX_EVALUATIONS = 10_000;

export const SENDERS: Role[] = ["agent", ...rolesFor("record outcomes")];

const isTool = (span: TracedSpan): span is ToolSpan => span.use !== null;
const isDecided = (span: TracedSpan): boolean => span.attributes[DECISION_ID] !== undefined;

/** Each item stands or falls alone, and taking one again changes nothing. */
export async function receive(session: Session, telemetry: Telemetry, agent?: string): Promise<Tally> {
  const { store, identity } = session;
  const sender: Sender = { identity, agent };
  const evaluations = telemetry.events.filter(({ name }) => name === EVALUATION);
  if (evaluations.length > MAX_EVALUATIONS)
    throw new RungsError("too_large", "An export may have at most 10,000 evaluations. Send smaller batches.");

  const tally = emptyTally();
  const takeEach = async <Item>(items: Item[], take: (item: Item) => Promise<Taken | null>): Promise<void> => {
    for (let from = 0; from < items.length; from += AT_ONCE) {
      for (const each of await Promise.allSettled(items.slice(from, from + AT_ONCE).map(take))) {
        if (each.status === "rejected" && !isFaultOfItem(each.reason)) throw each.reason;
        count(tally, each.status === "rejected" ? each.reason : each.value);
      }
      // Items that are refused before they reach the store would never give way.
      await nextTurn();
    }
  };
  // A revoked token must hear so, even if it sent nothing of interest.
  await store.inspect(async () => undefined);
  const malformed = new RungsError("invalid_input", "A span has a field of the wrong type.");
  for (let left = telemetry.malformed; left > 0; left--) count(tally, malformed);

  // An evaluator's copy of a span only says what its evaluation is about.
  const actsForAgents = rolesFor("put calls to the gate").includes(identity.role);
  const carriers = new Set(actsForAgents ? [] : evaluations.map(({ carrier }) => carrier));
  const spans = telemetry.spans.filter((span) => !carriers.has(span));
  const ancestorsOf = ancestry(spans);
  await takeEach(spans.filter(isDecided), async (span) => {
    authorize(identity, "put calls to the gate");
    return store.write((tx) => takeDecidedSpan(tx, sender, span, ancestorsOf(span).ids));
  });

  const calls = spans.filter(isTool).filter((span) => !isDecided(span));
  shareContent(
    calls.flatMap((span) => {
      const outer = ancestorsOf(span).outer?.use;
      return outer ? { inner: span.use, outer } : [];
    }),
  );
  await takeEach(
    calls.sort((one, other) => (one.time ?? 0) - (other.time ?? 0)),
    async (span) => {
      const request = requestOf(span, identity.name);
      return store.write((tx) => takeToolSpan(tx, sender, span, ancestorsOf(span).ids, request));
    },
  );

  await takeEach(
    telemetry.events.filter(({ name }) => name === TOOL_DECISION),
    answerTaker(session, sender),
  );
  if (evaluations.length > 0)
    for (const taken of await store.write((tx) => takeEvaluations(tx, sender, evaluations))) count(tally, taken);
  return tally;
}
