import type { Stop } from "../../api/administration.js";
import type { Standing } from "../../api/standings.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, progressBar } from "../terminal/words.js";
import { rungLabel, UNPROTECTED } from "./labels.js";
import { stopsView } from "./stops.js";

export function standingsView(standings: Standing[], stops: Stop[]): Text[] {
  const agents = new Map<string, Standing[]>();
  for (const standing of standings) {
    if (agents.get(standing.agent)?.push(standing) === undefined) agents.set(standing.agent, [standing]);
  }
  return paragraphs(
    stopsView(stops),
    ...[...agents.values()].map(agentView),
    standings.length === 0 ? ["No action has a rung yet. An action of the policy gets one with its first call."] : [],
  );
}

function agentView(standings: Standing[]): Text[] {
  const [first] = standings;
  if (first === undefined) return [];
  const versioned = standings.some(({ version }) => version !== first.version);
  const rows = standings.map((standing) => ({
    cells: [
      toned("bold", standing.action),
      ...(versioned ? [standing.version] : []),
      rungLabel(standing.rung, standing.basis),
      standing.next === null ? toned("dim", "at its ceiling") : progressBar(standing.next.progress, 10),
      goodOfJudged(standing.attempt.good + standing.attempt.settling, standing.attempt.bad),
      lifetime(standing),
    ],
    // With no way up or down, the summary would only repeat the row.
    notes: [...warningsOf(standing), ...(standing.next || standing.demotion ? [toned("dim", standing.summary)] : [])],
  }));
  const title = [
    toned("bold", first.agent),
    versioned || first.version === "default" ? "" : `  version ${first.version}`,
    first.owner === null ? "" : `  owner ${first.owner}`,
    first.mode === "observe" ? ["  ", UNPROTECTED] : "",
  ];
  const headings = ["ACTION", ...(versioned ? ["VERSION"] : []), "RUNG", "TO NEXT RUNG", "EVIDENCE", "LIFETIME"];
  return [title, ...table(headings, rows)];
}

function goodOfJudged(good: number, bad: number): Text {
  return good + bad === 0 ? toned("dim", "none") : `${number(good)}/${number(good + bad)} good`;
}

function lifetime({ lifetime: { calls } }: Standing): Text {
  const judged = calls.good + calls.bad > 0 ? [", ", goodOfJudged(calls.good, calls.bad)] : "";
  return [count(calls.total, "call"), judged];
}

export function warningsOf(standing: Standing): Text[] {
  const { version, owner } = standing;
  const tell = owner === null ? "The agent has no owner to tell." : `Owner: ${owner}.`;
  return [
    standing.stopped && toned("red", "Stopped: its calls are denied."),
    standing.retired && toned("red", `Version ${version} is retired: its calls are denied.`),
    !standing.registered && toned("yellow", `Version ${version} is unregistered: see \`rungs version add\`.`),
    standing.stale && toned("yellow", "Stale: it has been parked at assisted for longer than its bar allows."),
    ...standing.contradicted.map((id) => toned("red", `Receipt ${id} is contradicted by a late outcome. ${tell}`)),
  ].filter((warning) => warning !== false);
}
