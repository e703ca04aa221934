import type { Receipt, ReceiptEvidence, Recomputation } from "../../api/standings.js";
import { fields, paragraphs } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent, time } from "../terminal/words.js";
import { indent } from "../terminal/wrap.js";
import { barLines } from "./bar.js";
import { change } from "./receipts.js";

export function receiptView(receipt: Receipt, recomputation: Recomputation): Text[] {
  const { evidence, contradicted } = receipt;
  return paragraphs(
    [toned("bold", `Receipt ${receipt.id}`), ...indent(receipt.summary)],
    fields([
      ["Action", `${receipt.agent} ${receipt.action}, version ${receipt.version}`],
      ["Change", [change(receipt), ` at ${time(receipt.time)}`]],
      ["Cause", receipt.cause],
      ["Signed by", receipt.signed_by.join(", ") || (receipt.by ?? "nobody: a rule acted alone")],
      ["Reason", receipt.reason],
      ["Evidence", ...(evidence === null ? [] : evidenceLines(evidence))],
      ["Bar", ...barLines(receipt.bar), `frozen at ${time(receipt.bar_frozen_at)}`],
      ["Policy", `version ${receipt.policy_version}`],
      ["Ledger", `event ${number(receipt.event)}, with the hash`, receipt.hash],
      [
        "Contradicted",
        contradicted && toned("red", `at ${time(contradicted.time)}, by a late outcome for ${contradicted.decision}`),
      ],
    ]),
    recomputation.ok
      ? [toned("green", `Recomputed from ${count(recomputation.events, "event")} of the ledger: it holds.`)]
      : [
          toned("red", "This receipt does not recompute:"),
          ...recomputation.problems.flatMap((problem) => indent(problem)),
        ],
  );
}

function evidenceLines(evidence: ReceiptEvidence): string[] {
  switch (evidence.kind) {
    case "test":
      return [
        `${count(evidence.units, "picked unit")} over ${count(evidence.cycles, "cycle")}, read as ` +
          `${number(evidence.good)} good, ${number(evidence.bad)} bad, ${number(evidence.unjudged)} unjudged`,
        `against a true rate of at most ${percent(evidence.success)}: ` +
          `ln e = ${evidence.log_e.toFixed(3)}, and ${(-Math.log(evidence.alpha)).toFixed(3)} passes`,
        `attempt ${evidence.attempt}, α = ${Number(evidence.alpha.toPrecision(3))}`,
        ...(evidence.board_result ? [`board result ${evidence.board_result}: see \`rungs results\``] : []),
        ...(evidence.false_pass === undefined
          ? []
          : [`the bar was raised, since judges may pass ${percent(evidence.false_pass)} of bad units`]),
        ...(evidence.eval_cycle ? [`scored cycles up to ${evidence.eval_cycle}: see \`rungs eval-cycles\``] : []),
      ];
    case "cusum":
      return [
        `${number(evidence.bad)} bad of ${count(evidence.good + evidence.bad, "judged unit")}`,
        `CUSUM ${evidence.value.toFixed(3)} against a threshold of ${evidence.threshold.toFixed(3)}, ` +
          `for a bar of ${percent(evidence.success)}`,
      ];
    case "incidents":
      return [
        `${count(evidence.incidents, "incident")} in ${count(evidence.units, "unit")} of cycle ${evidence.cycle}, ` +
          `for a bar of ${percent(evidence.success)}`,
      ];
    case "coverage":
      return [`${number(evidence.judged)} judged of ${count(evidence.due, "audit")} that fell due`];
    case "scores":
      return [
        `${evidence.missed.join(", ")} missed in cycle ${evidence.cycle}: see \`rungs eval-cycles ${evidence.eval_cycle}\``,
      ];
    case "critical":
      return [`a critical outcome for decision ${evidence.decision}`];
    case "other_version":
      return [`version ${evidence.version} is at ${evidence.rung}`];
    case "challenge":
      return [
        `${count(evidence.pairs, "pair")} with version ${evidence.incumbent}, read as ${number(evidence.wins)} won, ` +
          `${number(evidence.losses)} lost, ${number(evidence.both_good)} both good, ` +
          `${number(evidence.both_bad)} both bad, ${number(evidence.unjudged)} unjudged`,
        `against a true rate ${percent(evidence.margin)} or more below the incumbent's: ` +
          `ln e = ${evidence.log_e.toFixed(3)}, and ${(-Math.log(evidence.alpha)).toFixed(3)} passes`,
        `its own rate was ${percent(evidence.rate)}, and ${percent(evidence.floor)} passes`,
        `attempt ${evidence.attempt}, α = ${Number(evidence.alpha.toPrecision(3))}`,
        ...(evidence.by_scorers > 0
          ? [`scorers judged ${count(evidence.by_scorers, "pair")}, so the margin was narrowed for their errors`]
          : []),
        `see \`rungs challenge show ${evidence.challenge}\``,
      ];
  }
}
