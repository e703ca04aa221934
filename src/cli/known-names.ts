import { RungsError } from "../api/errors.js";
import type { Eval, EvalOperations } from "../api/evals.js";
import type { Rungs } from "../api/rungs.js";
import { didYouMean, quoted } from "../policy/wording.js";
import { readPages } from "./pages.js";
import { someOf } from "./terminal/words.js";

/** Throws if the policy has no such agent or action, and names those that it has. */
export async function requireInPolicy(
  rungs: Rungs,
  { agent, action }: { agent?: string; action?: string },
): Promise<void> {
  // Unlike the standings, this also knows an agent that has no actions.
  if (agent !== undefined) await rungs.listVersions({ agent });
  if (action === undefined) return;
  const { items } = await readPages((page) => rungs.listStandings({ agent, ...page }));
  const known = items.map((standing) => standing.action);
  if (known.includes(action)) return;
  const hint = known.length > 0 ? ` It has ${someOf(known)}.` : "";
  throw new RungsError("not_found", `The policy has no action ${action}${agent ? ` for ${agent}` : ""}.${hint}`);
}

/** A warning if the name may be a slip. It is not refused, since an order may come before a version's first call. */
export async function unseenVersion(rungs: Rungs, agent: string, version: string): Promise<string | null> {
  const known = (await rungs.listVersions({ agent })).items
    .filter(({ registered, last_used_at }) => registered || last_used_at !== null)
    .map((each) => each.version);
  if (known.includes(version) || (known.length === 0 && version === "default")) return null;
  const others = known.length > 0 ? `Its known versions are ${someOf(known)}.` : "It has no known version yet.";
  return `Version ${version} of ${agent} has never been seen: no call has used that name, and nobody has registered it. ${others}`;
}

export async function findEval(rungs: Pick<EvalOperations, "listEvals">, name: string): Promise<Eval> {
  const known = new Map((await rungs.listEvals()).items.map((each) => [each.name, each]));
  const found = known.get(name);
  if (found) return found;
  const fix = didYouMean(name, known.keys()) ?? "`rungs evals` lists them.";
  throw new RungsError("not_found", `The policy in force has no eval ${quoted(name)}. ${fix}`);
}
