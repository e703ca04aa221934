import type { Backstage } from "../../core/route.js";
import type { NotifyTarget } from "../../policy/policy.js";
import { faultsOf } from "./environment.js";

/** What each server last saw in the policy, so that it can check a signature while the store is busy or down. */
const known = new WeakMap<Backstage, NotifyTarget[]>();

export function knownTargets(server: Backstage): NotifyTarget[] | undefined {
  return known.get(server);
}

/** Warns of what the environment lacks, once for each policy. */
export function learnTargets(server: Backstage, targets: NotifyTarget[]): void {
  if (known.get(server) === targets) return;
  known.set(server, targets);
  for (const target of targets) for (const fault of faultsOf(target)) server.log.warn({ target: target.name }, fault);
}
