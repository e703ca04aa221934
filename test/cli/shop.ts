import { join } from "node:path";
import { open } from "rungs";
import { onTestFinished } from "vitest";
import { workspace } from "../support/cli.js";

export const POLICY = `version: 1
bars:
  default: { cycles: 0, settle: 0s, min_review: 0s }
  careful: { min_review: 1h }
agents:
  support:
    owner: lead@example.com
    depends_on: [model:small]
    actions:
      order.lookup:
        tools: [get_order]
        effect: read
      note.add:
        tools: [add_note]
        effect: reversible
      refund.issue:
        tools: [issue_refund]
        effect: irreversible
        start: advisory
        scope: args.amount < 1000
        rollback: Reverse the refund in billing.
      email.send:
        tools: [send_email]
        effect: irreversible
        start: advisory
        bar: careful
      order.cancel:
        tools: [cancel_order]
        effect: irreversible
        start: autonomous
`;

/** A workspace with a real ledger at the default path, which the test holds open as the agent's process would. */
export async function shop(policy = POLICY, { clock = Date.now } = {}) {
  const cli = workspace();
  const db = join(cli.dir, ".rungs/rungs.db");
  const rungs = await open({ db, clock, policy: cli.write("rungs.yaml", policy) });
  onTestFinished(() => rungs.close());
  const agent = rungs.agent("support");
  const call = (tool: string, args: object, options: { run?: string; key?: string; context?: object } = {}) =>
    agent.decide({ tool, args, ...options });

  /** Shadow calls of note.add, each judged good. Nineteen earn advisory. */
  async function goodNotes(count: number) {
    const notes = await Promise.all(Array.from({ length: count }, (_, index) => call("add_note", { index })));
    await rungs.recordOutcomes(notes.map(({ id }) => ({ id, good: true })));
    return notes;
  }

  return { ...cli, db, rungs, agent, call, goodNotes };
}
