/** Scripted results and a policy, for the tests of the board's page and Markdown. */

export const POLICY = `version: 1
agents:
  support:
    owner: dana
    actions:
      lookup: { tools: [find_order], effect: read, depends_on: [orders-db] }
      refund:
        tools: [refund]
        effect: irreversible
        scope: args.amount <= 500
        rollback: Charge the card again
        depends_on: [orders-db]
      close: { tools: [close_account], effect: irreversible }
`;

export const WITH_HOLDOUT = `${POLICY}board:\n  holdout: { share: 0.5 }\n`;
export const HOLDOUT_KEY = { RUNGS_HOLDOUT_KEY: "a key for these tests only" };

export function refundSteps(amount: number) {
  return [
    { role: "user", text: "Please refund order 7." },
    { tool: "find_order", args: { order: 7 }, output: "Order 7 cost 40." },
    { tool: "refund", args: { order: 7, amount }, output: "Done." },
    { role: "assistant", text: `I refunded ${amount}.` },
  ];
}

/** One trial for each letter: p passes, f fails, e errors, and u fails with a refund outside the scope. */
export function trials(task: string, letters: string, more = {}) {
  return [...letters].map((letter, at) => ({
    task,
    trial: at + 1,
    model: "alpha",
    outcome: { p: "pass", f: "fail", u: "fail", e: "error" }[letter],
    steps: refundSteps({ p: 40, f: 45, u: 900, e: 40 }[letter]),
    ...more,
  }));
}

export function jsonLines(...rows) {
  return rows
    .flat(2)
    .map((row) => `${JSON.stringify(row)}\n`)
    .join("");
}

export function times(length: number, make) {
  return Array.from({ length }, (_, at) => make(at));
}

/** Passes 13 of 16 trials, with one ungated refund. */
export const MIXED = jsonLines(trials("late-parcel", "ppfpupep"), trials("wrong-size", "pppppppp"));

/** A system that fails ten tasks, and one that passes them. */
export const TWO_SYSTEMS = jsonLines(
  times(10, (at) => trials(`task-${at}`, "pfpfpfpf")),
  times(10, (at) => trials(`task-${at}`, "pppppppp", { model: "beta" })),
  trials("only-beta", "pppppppp", { model: "beta" }),
);
