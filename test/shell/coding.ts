import { onTestFinished } from "vitest";
import { open } from "../../src/index.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";

export const CONTEXT = {
  host: "claude-code",
  cwd: "/home/dev/app",
  project: "/home/dev/app",
  paths: [],
  protected: ["/home/dev/ledgers", "/home/dev/app/conf/gate.yaml", "/home/dev/app/.claude/settings.json"],
};

/** A preset on a real ledger. Every line here is only put to the gate: nothing runs it. */
export async function coding(host = "claude-code", { freed = false, close = onTestFinished } = {}) {
  let now = Date.parse("2026-03-02T09:00:00Z");
  const rungs = await open({ db: ":memory:", clock: () => now, identity: { name: "dev", role: "admin" } });
  close(() => rungs.close());
  const text = presetPolicy(host);
  // The only `start` outside a flow map is that of the actions that can be earned.
  await rungs.applyPolicy({ text: freed ? text.replace(/start: advisory\n/, "start: autonomous\n") : text });
  const agent = rungs.agent(host);
  let serial = 0;
  const call = (tool, args, { paths = [], ...options } = {}) =>
    agent.decide({ tool, args, context: { ...CONTEXT, paths }, key: `call-${serial++}`, ...options });
  return {
    rungs,
    agent,
    call,
    shell: (command, options = {}) => call("Bash", { command }, options),
    advance: (ms) => {
      now += ms;
    },
  };
}
