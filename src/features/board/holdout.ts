import { RungsError } from "../../api/errors.js";
import { DAY_MS } from "../../ladder/cycles.js";
import { joinKey } from "../../ledger/events.js";
import { KeyedHash } from "../../ledger/keyed.js";
import type { HoldoutPolicy } from "../../policy/policy.js";
import type { Holdout } from "./report.js";

const MIN_KEY_LENGTH = 16;
/** 5 January 1970, so that a period of whole weeks begins on a Monday. */
const FIRST_PERIOD = 4 * DAY_MS;

export interface Draw {
  holdout: Holdout;
  /** Null without the key. */
  includes: ((task: { suite: string | null; id: string }) => boolean) | null;
}

/**
 * Each task is drawn alone, so adding or dropping others cannot move it. When a period ends, a task keeps its side with
 * chance `keep`, and is otherwise drawn again. Nothing is stored: its side is that of its latest draw.
 */
export function drawHoldout({ share, period_ms, keep }: HoldoutPolicy, key: string | undefined, now: number): Draw {
  const period = Math.floor((now - FIRST_PERIOD) / period_ms);
  const start = (which: number): string => new Date(FIRST_PERIOD + which * period_ms).toISOString();
  const span = { share, from: start(period), to: start(period + 1) };
  if (!key) return { holdout: { ...span, key_id: null }, includes: null };
  if (key.length < MIN_KEY_LENGTH) {
    const advice = `Use at least ${MIN_KEY_LENGTH} random characters, such as \`openssl rand -hex 32\` gives.`;
    throw new RungsError("invalid_input", `RUNGS_HOLDOUT_KEY is short enough to guess. ${advice}`);
  }
  const keyed = new KeyedHash(Buffer.from(key).toString("hex"));
  return {
    holdout: { ...span, key_id: keyed.fingerprint("holdout key", "").slice(0, 12) },
    includes({ suite, id }) {
      let drawnIn = period;
      while (keyed.draw("holdout keep", joinKey(suite ?? "", id, drawnIn)) < keep) drawnIn--;
      return keyed.draw("holdout", joinKey(suite ?? "", id, drawnIn)) < share;
    },
  };
}
