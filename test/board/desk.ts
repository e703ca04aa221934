import { workspace } from "../support/cli.js";

export const policy = ({ bar = "{}", top = "" } = {}) => `version: 1
${top}
bars:
  default: ${bar}
agents:
  support:
    owner: payments-team
    actions:
      refund:
        tools: [issue_refund]
        effect: irreversible
        scope: args.amount <= 500
        approve_if: args.amount > 100
        rollback: Reverse it in the billing console.
        depends_on: [billing-api]
      credit:
        tools: [add_credit]
        effect: reversible
        depends_on: [billing-api]
      lookup: { tools: [get_order], effect: read, depends_on: [orders-db] }
`;

export const refund = (amount, more = {}) => ({ tool: "issue_refund", args: { amount }, ...more });

/** One row for each letter: g passed, b failed, e errored. `more` may depend on the trial's number. */
export function trials(task, letters, more = {}) {
  return [...letters].map((letter, trial) => ({
    task,
    trial,
    outcome: { g: "good", b: "bad", e: "error" }[letter],
    steps: [refund(20)],
    ...(typeof more === "function" ? more(trial) : more),
  }));
}

export const tasks = (count, letters, more = {}) =>
  Array.from({ length: count }, (_, index) => trials(`task-${index}`, letters, more)).flat();

export function desk(settings = {}) {
  const space = workspace();
  space.write("policy.yaml", policy(settings));
  const results = (rows, name = "results.jsonl") => {
    space.write(name, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return name;
  };
  const board = (rows, ...flags) => space.json("board", results(rows), "--policy", "policy.yaml", ...flags);
  return { ...space, results, board };
}

export const actionIn = (report, name) => report.actions.find(({ action }) => action === name);
export const codesOf = ({ causes }) => causes.map(({ code }) => code);
