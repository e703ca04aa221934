import type { EvalItem, EvalOperations, LabelInput } from "../../api/evals.js";
import { print } from "../terminal/print.js";
import type { Prompt } from "../terminal/prompt.js";
import { count } from "../terminal/words.js";
import { itemView, labelledView } from "../views/eval-items.js";
import { askInTurn } from "./in-turn.js";

const CHOICES = ["good", "bad", "skip", "quit"] as const;

/** Puts each item in turn to the person at the terminal. They see its scores only once they have answered. */
export async function labelInTurn(rungs: Pick<EvalOperations, "labelEvalItem">, items: EvalItem[]): Promise<void> {
  const labelled = await askInTurn(
    items,
    (prompt, item) => {
      print([...itemView(item, `${items.indexOf(item) + 1} of ${items.length}`), ""]);
      return askLabel(prompt, item);
    },
    async ({ id }, label: LabelInput) => labelledView(await rungs.labelEvalItem(id, label)),
  );
  print([`Labelled ${labelled} of ${count(items.length, "item")}.`]);
}

async function askLabel(prompt: Prompt, item: EvalItem): Promise<LabelInput | "skip" | "quit"> {
  for (;;) {
    const typed = (await prompt.ask("[g]ood  [b]ad  [s]kip  [q]uit > "))?.toLowerCase() ?? "quit";
    const choice = CHOICES.find((word) => typed === word || typed === word[0]);
    if (choice === "good") return { good: true };
    if (choice === "bad") return askFaults(prompt, item);
    if (choice) return choice;
    print(["Type g, b, s or q, then Enter."]);
  }
}

async function askFaults(prompt: Prompt, { questions }: EvalItem): Promise<LabelInput | "quit"> {
  for (;;) {
    const typed = await prompt.ask("Which does it fail? Their numbers, or 0 for none of them > ");
    if (typed === null) return "quit";
    const named = typed === "0" ? [] : typed.split(/[\s,]+/).map((word) => questions[Number(word) - 1]?.name);
    if (named.every((name) => name !== undefined)) {
      const reason = await prompt.ask("Reason (optional): ");
      if (reason === null && prompt.typed) return "quit";
      return { good: false, failed: [...new Set(named)], reason: reason || undefined };
    }
    print([`Type numbers from 1 to ${questions.length}, such as 1 or 1 2, or else 0.`]);
  }
}
