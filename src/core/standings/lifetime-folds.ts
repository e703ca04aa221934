import type { Tally } from "../../api/standings.js";
import { CALL_JUDGED, CALL_MADE } from "../../ladder/events.js";
import {
  type Assessment,
  assessGroup,
  EMPTY_GROUP,
  type Group,
  isBadAssessment,
  withCall,
  withReassessment,
} from "../../ladder/judgments.js";
import { countsAsUse } from "../../ladder/versions.js";
import { changed } from "../../ledger/changed.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { serialOf } from "../runs/serials.js";
import { RUN_TALLIES, STANDINGS, standingKey } from "./tables.js";

/** `was` is null for something that had not been counted before. */
type Shift = { was: Assessment | null; now: Assessment };

function shifted({ total, good, bad }: Tally, { was, now }: Shift): Tally {
  return {
    total: total + Number(was === null),
    good: good + Number(now === "good") - Number(was === "good"),
    bad: bad + Number(isBadAssessment(now)) - Number(was !== null && isBadAssessment(was)),
  };
}

async function shiftRun(rows: Rows, key: string, change: (group: Group) => Group): Promise<Shift> {
  const before = (await rows.get(RUN_TALLIES, key))?.group;
  const group = change(before ?? EMPTY_GROUP);
  rows.put(RUN_TALLIES, { key, group });
  return { was: before ? assessGroup(before) : null, now: assessGroup(group) };
}

/** Counts of every call and run of a standing, picked or not, permitted or not. */
export const LIFETIME_FOLDS: Fold[] = [
  fold(CALL_MADE, async (rows, { time, facts }) => {
    if (facts.action === null) return;
    const key = standingKey({ agent: facts.agent, action: facts.action, version: facts.version });
    const call: Shift = { was: null, now: "unjudged" };
    const serial = await serialOf(rows, facts);
    const run = serial === null ? call : await shiftRun(rows, joinKey(serial, key), withCall);
    await rows.update(STANDINGS, key, (standing) => {
      const { calls, runs, denied } = standing.lifetime;
      const denial = Number(facts.verdict === "deny" && facts.rule !== "missed");
      return changed(standing, {
        used_at: countsAsUse(facts) ? time : standing.used_at,
        lifetime: { calls: shifted(calls, call), runs: shifted(runs, run), denied: denied + denial },
      });
    });
  }),

  fold(CALL_JUDGED, async (rows, { facts }) => {
    const key = standingKey(facts);
    const reassess = (group: Group): Group => withReassessment(group, facts.was, facts.now);
    const serial = await serialOf(rows, facts);
    const run = serial === null ? facts : await shiftRun(rows, joinKey(serial, key), reassess);
    await rows.update(STANDINGS, key, (standing) => {
      const { calls, runs, denied } = standing.lifetime;
      return { ...standing, lifetime: { calls: shifted(calls, facts), runs: shifted(runs, run), denied } };
    });
  }),
];
