import * as z from "zod";
import type { Stop, StopInput } from "../../api/administration.js";
import type { Identity, Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { findAction } from "../../policy/match.js";
import type { View } from "../../store/transaction.js";
import { authorize, maySee } from "../access/roles.js";
import { isoTime, name, parseInput, prose, withReason } from "../input.js";
import { currentPolicy, requireAction, requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { RESUMED, STOPPED, type StopScope, sameScope, stopsInForce } from "./table.js";

export const stopInput = z.strictObject({ agent: name.optional(), action: name.optional(), reason: prose.optional() });

export async function stop({ store, identity }: Session, input: StopInput = {}): Promise<Stop[]> {
  const { agent = null, action = null, reason } = parseInput(stopInput, input);
  authorize(identity, "stop or demote", agent);
  return store.write(async (tx) => {
    await requireKnown(tx, { agent, action });
    await tx.record(STOPPED, { agent, action, by: identity.name }, withReason(reason));
    return stopViews(tx, identity);
  });
}

/** A misspelt name must not pass for a stop that holds. */
async function requireKnown(view: View, { agent, action }: StopScope): Promise<void> {
  if (agent !== null) await (action === null ? requireAgent(view, agent) : requireAction(view, { agent, action }));
  else if (action !== null && !(await currentPolicy(view))?.policy.agents.some((each) => findAction(each, action))) {
    throw new RungsError("not_found", `No agent in the policy has an action ${action}.`);
  }
}

export async function resume({ store, identity }: Session, input: StopInput = {}): Promise<Stop[]> {
  const { agent = null, action = null, reason } = parseInput(stopInput, input);
  authorize(identity, "administer", agent);
  return store.write(async (tx) => {
    const stops = await stopsInForce(tx);
    if (!stops.some((each) => sameScope(each, { agent, action }))) {
      const visible = stops.filter((each) => each.agent === null || maySee(identity, each.agent));
      const others =
        visible.length === 0 ? "Nothing is stopped." : `Stopped: ${visible.map(describeScope).join("; ")}.`;
      throw new RungsError("not_found", `There is no stop on ${describeScope({ agent, action })}. ${others}`);
    }
    await tx.record(RESUMED, { agent, action, by: identity.name }, withReason(reason));
    return stopViews(tx, identity);
  });
}

function describeScope({ agent, action }: StopScope): string {
  return `${action ?? "every action"} of ${agent ?? "every agent"}`;
}

export async function listStops({ store, identity }: Session): Promise<Page<Stop>> {
  authorize(identity, "read evidence");
  return { items: await store.read((view) => stopViews(view, identity)), next: null };
}

async function stopViews(view: View, identity: Identity): Promise<Stop[]> {
  const stops: Stop[] = [];
  for (const { agent, action, by, time, seq } of await stopsInForce(view)) {
    if (agent !== null && !maySee(identity, agent)) continue;
    stops.push({ agent, action, by, time: isoTime(time), reason: (await view.content(STOPPED, seq))?.reason ?? null });
  }
  return stops;
}
