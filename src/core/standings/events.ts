import type { Rung } from "../../api/common.js";
import type { Reason, StandingRef } from "../../ladder/events.js";
import { eventType } from "../../ledger/events.js";

type VersionFacts = { agent: string; version: string; by: string };

export const VERSION_ADDED = eventType<VersionFacts, Reason>("version.added");
export const VERSION_RETIRED = eventType<VersionFacts, Reason>("version.retired");
export const CYCLE_CLOSED = eventType<{ agent: string; label: string; by: string }>("cycle.closed");

/** A critical outcome came for an action that the policy no longer has. */
export const CAP_DEFERRED = eventType<StandingRef & { decision: string }>("cap.deferred");

/** The bar is met, and the promotion waits for a signature. Recorded once in an attempt. */
export const PROMOTION_READY = eventType<StandingRef & { to: Rung }>("promotion.ready");
