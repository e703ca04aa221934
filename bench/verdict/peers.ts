import { execSync } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import type { Verdict } from "../../src/api/decisions.js";
import type { Judge, Rules } from "./workload.js";

const FOLDER = fileURLToPath(new URL("../peers/", import.meta.url));
const load = createRequire(FOLDER);

/** Into bench/peers, at the versions of its own lock file. */
export function installPeers(): void {
  execSync("npm install --no-save --ignore-scripts --prefer-offline --loglevel=error", {
    cwd: FOLDER,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** Neither peer has more than allow and deny, so the verdict is the name of the rule that allowed the call. */
function grantsOf(rules: Exclude<Rules, { kind: "read" }>): { verdict: Verdict; above: number | null; most: number }[] {
  if (rules.kind === "shadow") return [{ verdict: "shadow", above: null, most: rules.most }];
  return [
    { verdict: "execute", above: null, most: rules.alone },
    { verdict: "hold", above: rules.alone, most: rules.most },
  ];
}

interface Enforcer {
  addPolicies(rows: string[][]): Promise<boolean>;
  enforceExSync(...request: unknown[]): [allowed: boolean, row: string[]];
}

interface Casbin {
  newModelFromString(text: string): object;
  newEnforcer(model: object): Promise<Enforcer>;
}

/** casbin stops at the first row that matches, so a row needs no lower bound. */
function casbinModel(matcher: string): string {
  return `[request_definition]
r = currency, amount
[policy_definition]
p = verdict, currency, most
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = ${matcher}`;
}

/** An enforcer for each action, since one tries all its rows in turn. Its CommonJS build, on the synchronous path. */
export async function casbinJudge(all: Rules[]): Promise<Judge> {
  const casbin: Casbin = load("casbin");
  const enforcers = new Map<string, Enforcer>();
  for (const rules of all) {
    const isRead = rules.kind === "read";
    const matcher = isRead ? 'p.verdict == "execute"' : "r.currency == p.currency && r.amount <= p.most";
    const enforcer = await casbin.newEnforcer(casbin.newModelFromString(casbinModel(matcher)));
    await enforcer.addPolicies(
      isRead ? [["execute", "", ""]] : grantsOf(rules).map(({ verdict, most }) => [verdict, rules.currency, `${most}`]),
    );
    enforcers.set(rules.tool, enforcer);
  }
  return ({ tool, args }) =>
    (enforcers.get(tool)?.enforceExSync(args.currency, args.amount)[1][0] ?? "deny") as Verdict;
}

interface Cedar {
  preparsePolicySet(id: string, set: { staticPolicies: Record<string, string> }): { type: string };
  statefulIsAuthorized(call: object): { response: { diagnostics: { reason: Verdict[] } } };
}

function cedarPolicies(rules: Rules): Record<string, string> {
  const permit = "permit (principal, action, resource)";
  if (rules.kind === "read") return { execute: `${permit};` };
  return Object.fromEntries(
    grantsOf(rules).map(({ verdict, above, most }) => {
      const lower = above === null ? "" : ` && context.amount > ${above}`;
      return [
        verdict,
        `${permit} when { context.currency == "${rules.currency}"${lower} && context.amount <= ${most} };`,
      ];
    }),
  );
}

/** A preparsed policy set for each action, with no entities and no schema to validate against. */
export function cedarJudge(all: Rules[]): Judge {
  // V8 crashes when it inlines these calls.
  setFlagsFromString("--no-turbo-inline-js-wasm-calls");
  const cedar: Cedar = load("@cedar-policy/cedar-wasm/nodejs");
  for (const rules of all) {
    const parsed = cedar.preparsePolicySet(rules.tool, { staticPolicies: cedarPolicies(rules) });
    if (parsed.type !== "success") throw new Error(`Cedar refused a policy: ${JSON.stringify(parsed)}`);
  }
  const tools = new Set(all.map(({ tool }) => tool));
  const [principal, action, resource] = ["Agent", "Action", "Tool"].map((type) => ({ type, id: "any" }));
  return ({ tool, args: { amount, currency } }) => {
    if (!tools.has(tool)) return "deny";
    const call = {
      principal,
      action,
      resource,
      context: { amount, currency },
      preparsedPolicySetId: tool,
      entities: [],
    };
    return cedar.statefulIsAuthorized(call).response.diagnostics.reason[0] ?? "deny";
  };
}
