import { joinKey } from "../../ledger/events.js";
import { matchAction } from "../../policy/match.js";
import { CONTENTS } from "../../store/log.js";
import type { Prefetch } from "../../store/prefetch.js";
import { agentPolicy } from "../policies/current.js";
import { findRun, RUNS, runKey, useOf } from "../runs/table.js";
import { RUN_TALLIES, runUnitName, STANDINGS, standingKey, UNITS, unitKey, VERSIONS } from "../standings/tables.js";
import { contextFingerprint, fingerprintOf } from "./fingerprints.js";
import type { CallRequest } from "./request.js";
import { BLOCKED, DECISIONS, KEYS, REPEATS, scopedKey } from "./tables.js";

export function prefetchCall(request: CallRequest): Prefetch {
  const { agent, version, run, key } = request;
  return async (tx, want) => {
    const fingerprint = fingerprintOf(tx, request.text);
    want(REPEATS, scopedKey(request, fingerprint, contextFingerprint(tx, request)));
    want(BLOCKED, joinKey(agent, fingerprint));
    want(VERSIONS, joinKey(agent, version));
    if (key !== null) want(KEYS, scopedKey(request, tx.keyed.fingerprint("key", key)));
    if (run !== null) want(RUNS, runKey({ agent, run }));

    const policy = await agentPolicy(tx, agent);
    const action = policy && matchAction(policy, request.variables).action;
    if (!action) return;
    const standing = standingKey({ agent, action: action.name, version });
    want(STANDINGS, standing);
    if (run === null) return;
    return async (_, wantNext) => {
      const stint = (await tx.rows.get(STANDINGS, standing))?.stint.id;
      const name = runUnitName(run, useOf(await findRun(tx, request)));
      if (stint !== undefined) wantNext(UNITS, unitKey({ stint, name }));
      wantNext(RUN_TALLIES, joinKey(standing, run));
      return undefined;
    };
  };
}

export function prefetchDecision(id: string): Prefetch {
  return async (tx, want) => {
    want(DECISIONS, id);
    return async (_, wantNext) => {
      const row = await tx.rows.get(DECISIONS, id);
      if (!row) return undefined;
      const { agent, run, fingerprint } = row;
      wantNext(CONTENTS, row.seq);
      wantNext(BLOCKED, joinKey(agent, fingerprint));
      if (run !== null) wantNext(RUNS, runKey({ agent, run }));
      return undefined;
    };
  };
}
