import type { Decision, ReviewInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import { hasCode } from "../failure.js";
import { parseArguments } from "../options.js";
import { readPages } from "../pages.js";
import { print } from "../terminal/print.js";
import { openPrompt, type Prompt } from "../terminal/prompt.js";
import { toned } from "../terminal/text.js";
import { wrap } from "../terminal/wrap.js";
import { answeredView, holdView, noLongerHeld, type Step, sessionSummary } from "../views/review.js";

type Choice = "approve" | "edit" | "reject" | "skip" | "quit";
const CHOICES: Choice[] = ["approve", "edit", "reject", "skip", "quit"];

/** Puts one hold, or each in turn from the oldest, to the person at the terminal. */
export async function reviewInTurn(rungs: Rungs, id: string | undefined): Promise<void> {
  const queue = id === undefined ? await heldIds(rungs) : [await requireHeld(rungs, id)];
  if (queue.length === 0) return print(["No calls are waiting for review."]);
  const prompt = openPrompt();
  const steps: Step[] = [];
  try {
    for (const [index, held] of queue.entries()) {
      const step = await reviewOne(rungs, prompt, held, `${index + 1} of ${queue.length}`);
      print([""]);
      if (step === "quit") break;
      steps.push(step);
    }
  } finally {
    prompt.close();
  }
  print([sessionSummary(steps, queue.length)]);
}

/** Without those that this person has approved, which wait for someone else. */
async function heldIds(rungs: Rungs): Promise<string[]> {
  const { items } = await readPages((page) => rungs.listDecisions({ state: "held", order: "oldest", ...page }));
  const { name } = await rungs.getIdentity();
  return items.filter(({ approvals }) => !approvals.some(({ by }) => by === name)).map(({ id }) => id);
}

async function requireHeld(rungs: Rungs, id: string): Promise<string> {
  const decision = await rungs.getDecision(id);
  if (decision.state !== "held") throw new RungsError("conflict", noLongerHeld(decision));
  return decision.id;
}

async function reviewOne(rungs: Rungs, prompt: Prompt, id: string, place: string): Promise<Step | "quit"> {
  // Read again, since others may have been answering the same queue.
  let decision = await rungs.getDecision(id);
  if (decision.state === "held") {
    const earlier = decision.earlier === null ? null : await rungs.getDecision(decision.earlier);
    const run = decision.run === null ? null : await rungs.getRun(decision.agent, decision.run);
    print([...holdView(decision, { place, earlier, handoff: run?.handoff ?? null }), ""]);
  }
  const shownAt = performance.now();
  while (decision.state === "held") {
    try {
      const answer = await askAnswer(prompt, decision);
      if (answer === "quit" || answer === "skipped") return answer;
      const answered = await rungs.review(id, { ...answer, review_seconds: (performance.now() - shownAt) / 1000 });
      print(answeredView(answered));
      return answer.answer === "reject" ? "rejected" : answered.review?.edited ? "edited" : "approved";
    } catch (error) {
      if (!hasCode(error, "conflict", "forbidden", "invalid_input", "too_large")) throw error;
      decision = await rungs.getDecision(id);
      if (decision.state !== "held") break;
      // Piped answers were written for questions that will now not come, and one could approve the wrong thing.
      if (!prompt.typed) throw error;
      print(wrap(toned("red", error.message)));
    }
  }
  print([toned("yellow", noLongerHeld(decision))]);
  return "gone";
}

async function askAnswer(prompt: Prompt, decision: Decision): Promise<ReviewInput | "skipped" | "quit"> {
  for (;;) {
    const choice = await askChoice(prompt);
    if (choice === "quit") return "quit";
    if (choice === "skip") return "skipped";
    if (choice === "approve") return { answer: "approve" };
    if (choice === "reject") {
      const reason = await prompt.ask("Reason (optional): ");
      // A person who breaks off here has not answered. A pipe has merely run out.
      return reason === null && prompt.typed ? "quit" : { answer: "reject", reason: reason || undefined };
    }
    print(["Enter approves the call with these arguments. An empty line goes back."]);
    const edit = await prompt.ask("Arguments: ", JSON.stringify(decision.args));
    if (edit === null) return "quit";
    if (edit !== "") return { answer: "approve", args: parseArguments(edit, "The arguments") };
  }
}

async function askChoice(prompt: Prompt): Promise<Choice> {
  for (;;) {
    const typed = (await prompt.ask("[a]pprove  [e]dit  [r]eject  [s]kip  [q]uit > "))?.toLowerCase() ?? "quit";
    const choice = CHOICES.find((word) => typed === word || typed === word[0]);
    if (choice) return choice;
    print(["Type a, e, r, s or q, then Enter."]);
  }
}
