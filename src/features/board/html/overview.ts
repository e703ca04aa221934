import { type Content, html } from "../../../documents/markup.js";
import type { SystemBoard } from "../report.js";
import { largestK, number, passed, percent, range, reachedK } from "../wording.js";
import { MAX_SYSTEMS } from "./limits.js";
import { badge, figure, leftOut, name, notMeasured, table } from "./parts.js";

const MAX_ROWS = 200;

function row(system: SystemBoard, at: number): Content[] {
  const { overall, actions } = system;
  const k = reachedK(overall, largestK(system));
  const [once, always] = [overall.pass_hat_k[1], overall.pass_hat_k[k]];
  const ready = actions.filter(({ verdict }) => verdict === "promote");
  return [
    at < MAX_SYSTEMS ? html`<a href="#system-${at + 1}">${name(system.name)}</a>` : name(system.name),
    badge(system.verdict),
    `${number(ready.length)} of ${number(actions.length)}`,
    once ? figure(percent(once.value), passed(overall)) : notMeasured,
    always && k > 1 ? figure(`${percent(always.value)} pass ${k} of ${k}`, `likely ${range(always)}`) : notMeasured,
  ];
}

/** Several systems at a glance, each with a link to its part of the page. */
export function overview(systems: SystemBoard[]): Content {
  if (systems.length < 2) return null;
  return [
    table(["System", "Verdict", "Actions ready", "Capability", "Reliability"], systems.slice(0, MAX_ROWS).map(row)),
    leftOut(systems.length, MAX_ROWS, "system"),
    leftOut(systems.length, MAX_SYSTEMS, "full report"),
  ];
}
