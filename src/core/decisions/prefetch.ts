import { joinKey } from "../../ledger/events.js";
import { matchCall } from "../../policy/match-call.js";
import { CONTENTS } from "../../store/log.js";
import type { Prefetch } from "../../store/prefetch.js";
import { agentPolicy } from "../policies/current.js";
import { nameKey, RUN_SERIALS, serialOf } from "../runs/serials.js";
import { findRun, RUNS, runKey, useNow } from "../runs/table.js";
import { RUN_TALLIES, runUnitName, STANDINGS, standingKey, UNITS, unitKey, VERSIONS } from "../standings/tables.js";
import { contextFingerprint, fingerprintOf } from "./fingerprints.js";
import type { CallRequest } from "./request.js";
import { BLOCKED, DECISIONS, KEYS, REPEATS, scopedKey } from "./tables.js";

export function prefetchCall(request: CallRequest): Prefetch {
  const { agent, version, run, key } = request;
  return async (tx, want) => {
    const fingerprint = fingerprintOf(tx, request.text);
    const policy = await agentPolicy(tx, agent);
    const action = policy && (await matchCall(policy, request.variables)).action;
    const standing = action && standingKey({ agent, action: action.name, version });
    want(BLOCKED, joinKey(agent, fingerprint));
    want(VERSIONS, joinKey(agent, version));
    if (standing) want(STANDINGS, standing);
    if (run !== null) want(RUN_SERIALS, nameKey({ agent, run }));

    const unit: Prefetch = async () => {
      const stint = standing && (await tx.rows.get(STANDINGS, standing))?.stint.id;
      if (stint) want(UNITS, unitKey({ stint, name: runUnitName(useNow(tx, await findRun(tx, request))) }));
      return undefined;
    };
    return async () => {
      const serial = await serialOf(tx.rows, request);
      want(REPEATS, await scopedKey(tx.rows, request, fingerprint, contextFingerprint(tx, request)));
      if (key !== null) want(KEYS, await scopedKey(tx.rows, request, tx.keyed.fingerprint("key", key)));
      if (serial === null) return undefined;
      want(RUNS, runKey({ agent, serial }));
      if (standing) want(RUN_TALLIES, joinKey(serial, standing));
      return unit;
    };
  };
}

export function prefetchDecision(id: string): Prefetch {
  return async (tx, want) => {
    want(DECISIONS, id);
    return async () => {
      const row = await tx.rows.get(DECISIONS, id);
      if (!row) return undefined;
      const { agent, run, run_serial: serial, fingerprint } = row;
      want(CONTENTS, row.seq);
      want(BLOCKED, joinKey(agent, fingerprint));
      if (run !== null) want(RUN_SERIALS, nameKey({ agent, run }));
      if (serial !== null) want(RUNS, runKey({ agent, serial }));
      return undefined;
    };
  };
}
