import type { Command } from "commander";
import type { Plan } from "../../api/plans.js";
import { withRungs } from "../ledger.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report } from "../terminal/print.js";

type Options = GlobalOptions & { agent?: string; reason?: string };

const ANSWERS = {
  approve: "let the calls inside a plan proceed",
  reject: "turn a plan down",
  revoke: "take an approval back",
} as const;

export function flightPlans(program: Command): void {
  const group = program
    .command("flight-plans")
    .description("show the plans that wait for an answer, and those in force")
    .option("--agent <name>", "only this agent's")
    .addHelpText(
      "after",
      "\nThese are agents' plans for their runs. To calculate a long task's odds, use `rungs plan`.",
    )
    .action(async (options: Options) => {
      const items = await withRungs(options, async (rungs) => {
        const found: Plan[] = [];
        for (const state of ["proposed", "approved"] as const)
          found.push(...(await readPages((page) => rungs.listPlans({ agent: options.agent, state, ...page }))).items);
        return found;
      });
      await report(options, { items, next: null }, async () =>
        (await import("../views/flight-plans.js")).plansView(items),
      );
    });

  for (const answer of ["approve", "reject", "revoke"] as const) {
    group
      .command(answer)
      .description(ANSWERS[answer])
      .argument("<id>", "the plan")
      .addOption(reasonOption())
      .action(async (id: string, options: Options) => {
        refuseOptions(options, ["agent"], "is for the list: a plan's ID is enough");
        const { reason } = options;
        const plan = await withRungs(options, (rungs) =>
          answer === "revoke" ? rungs.revokePlan(id, { reason }) : rungs.reviewPlan(id, { answer, reason }),
        );
        await report(options, plan, () => [`The plan for ${plan.run} is ${plan.state}.`]);
      });
  }
}
