import { RUNGS } from "../../api/common.js";
import { AGENT, REFUND } from "../demo/policy.js";
import type { Moment, Story } from "../demo/story.js";
import { type Field, fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, shellWord } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";
import { receiptView } from "./receipt.js";
import { standingsView } from "./standings.js";

const MEANINGS = {
  shadow: "",
  advisory: "Now refunds run, each once a person has approved it.",
  assisted: "Now a refund must pass its checks before a person sees it.",
  autonomous: "Now refunds run alone. The lead has a hidden quarter of them audited.",
};

/** For `--no-console`, where the terminal is all there is. */
export function demoView(story: Story, db: string, command: string): Text[] {
  const { receipts, standings } = story;
  const own = standings.filter(({ agent }) => agent === AGENT);
  return paragraphs(
    ...opening(story),
    [heading("The last two receipts")],
    ...receipts.slice(-2).map((receipt) => receiptView(receipt, receipt.recomputation)),
    [heading("Where each of its actions stands"), ...standingsView(own, [])],
    totals(story),
    [heading("Your turn"), ...nextSteps(story, `${command} --db ${shellWord(db)}`)],
  );
}

export function demoConsoleView(story: Story, db: string, address: string): Text[] {
  const invitation =
    `${count(story.waiting.held, "call")} and a flight plan wait for you, and more are arriving. The agent runs what ` +
    `you approve. Read before you do: a few are canaries, known-bad calls that test the reviewer. ` +
    `Ctrl-C stops the demo, and its ledger stays in ${db}. This signs you in as an admin:`;
  return paragraphs(
    ...opening(story),
    totals(story),
    [heading("Your turn"), ...wrap(invitation)],
    [toned("bold", address)],
  );
}

function opening(story: Story): Text[][] {
  return [
    [
      toned("bold", "Rungs demo: an agent earns the right to issue refunds, then loses it"),
      ...wrap(
        `The agent's model is scripted, and the reviewers and the ${story.days.length} days are simulated. ` +
          `The gate, the ledger and the tools, which act on a small SQLite shop, are real.`,
      ),
    ],
    [heading(`What happened to ${REFUND}`), ...fields(timeline(story))],
    chart(story.days),
  ];
}

function totals({ shop, verification }: Story): Text[] {
  return wrap([
    `In ${count(shop.tickets, "ticket")}, the agent paid ${count(shop.refunds_by_agent, "refund")} and people ` +
      `paid ${number(shop.refunds_by_people)}. `,
    verification.ok
      ? toned("green", `The ledger verifies: ${count(verification.events, "event")}, and every receipt recomputes.`)
      : toned("red", "The ledger does not verify."),
  ]);
}

function heading(text: string): Text {
  return toned("bold", `── ${text} ${"─".repeat(Math.max(2, 72 - text.length))}`);
}

function timeline({ moments, receipts, shop }: Story): Field[] {
  const changes = receipts.map(({ day, time, from, to, cause, summary }) => {
    const why = summary.slice(summary.indexOf(":"));
    const lines: Text[] =
      cause === "evidence"
        ? [[toned("green", `▲ ${from} → ${to}`), why], MEANINGS[to]]
        : [
            [toned("red", `▼ ${from} → ${to}`), why],
            `Nobody had to agree. ${count(shop.underpaid, "short refund")} had run; the next one waits for a person.`,
          ];
    return { day, time, lines };
  });
  return [...changes, ...moments.map((moment) => ({ ...moment, lines: [tell(moment)] }))]
    .sort((a, b) => a.time.localeCompare(b.time))
    .map(({ day, lines }, index, all) => [day === all[index - 1]?.day ? "" : `Day ${day}`, ...lines]);
}

function tell(moment: Moment): Text {
  if (!("decision" in moment)) {
    return moment.kind === "regressed"
      ? [toned("red", "The model regresses"), " and keeps back a fifth of each refund. No check catches that."]
      : "The model is mended, and must earn the rung again from nothing.";
  }
  const { args, original_args, reason } = moment.decision;
  const refund = `${args.amount} ${args.currency}`;
  switch (moment.kind) {
    case "shadowed":
      return [toned("cyan", "Shadow"), ": calls do not run, and are compared with what a person did."];
    case "edited":
      return [
        toned("yellow", "Edited"),
        `: the agent asks for ${original_args?.amount} ${args.currency}, but only one item came back. ` +
          `The reviewer makes it ${refund}. That runs, and counts against the agent.`,
      ];
    case "scope":
      return [toned("red", "Denied"), `: a refund of ${refund}. ${reason}`];
    case "limit":
      return [toned("red", "Denied"), `: the same refund a second time. ${reason}`];
    case "alone":
      return `The first refund, ${refund}, runs with nobody asked.`;
    case "approve_if":
      return [toned("yellow", "Held"), `: a refund of ${refund}. ${reason}`];
  }
}

function chart(days: Story["days"]): Text[] {
  const weeks = days.map(({ day }) => (day % 7 === 1 ? `day ${day}`.padEnd(14) : "")).join("");
  return fields([
    ...RUNGS.toReversed().map(
      (rung): Field => [rung, days.map((day) => (day.rung === rung ? toned("cyan", "██") : toned("dim", "· ")))],
    ),
    ["", toned("dim", weeks.trimEnd())],
  ]);
}

/** Never wrapped, so that each can be pasted. */
function nextSteps({ waiting }: Story, rungs: string): Text[] {
  const steps = [
    [`status ${AGENT} ${REFUND}`],
    ["review", count(waiting.held, "held call")],
    ["settle", `${count(waiting.unknown, "refund")} timed out`],
    ["decisions --state denied"],
    ["receipt"],
    ["verify"],
  ];
  return steps.map(([words, note]) => [`  ${rungs} ${words}`, note ? toned("dim", `   # ${note}`) : ""]);
}
