import { type Content, html, type Markup } from "../../../documents/markup.js";
import { standalonePage } from "../../../documents/page.js";
import type { Policy } from "../../../policy/policy.js";
import { ActionNames } from "../action-names.js";
import type { BoardReport, SystemBoard } from "../report.js";
import type { TranscriptShelf } from "../transcripts.js";
import { count, describeHoldout, headline, heldFirst, largestK, number, VERDICTS, worstFirst } from "../wording.js";
import { argumentsOf, type IsLookUp } from "./divergence.js";
import { limitsFor, MAX_SYSTEMS } from "./limits.js";
import { overview } from "./overview.js";
import { badge, fold, leftOut, list, name, table } from "./parts.js";
import { Passages } from "./passages.js";
import { SCRIPT } from "./script.js";
import { FIGURES } from "./styles/figures.js";
import { MEDIA } from "./styles/media.js";
import { TRACES } from "./styles/traces.js";
import { systemPart } from "./system.js";
import { TraceBook } from "./trace-book.js";
import type { SystemView } from "./view.js";

const STYLE = FIGURES + TRACES + MEDIA;
const MAX_ROWS = 200;
const OPEN_WARNINGS = 3;

function warnings({ warnings: all }: BoardReport): Content {
  if (all.length === 0) return null;
  const items = list(all, MAX_ROWS, "warning", name);
  return html`<div class="warnings">${fold(count(all.length, "warning"), items, all.length <= OPEN_WARNINGS)}</div>`;
}

function sources({ files, policy }: BoardReport): Markup {
  const rows = files
    .slice(0, MAX_ROWS)
    .map(({ file, format, trials, sha256 }) => [
      name(file),
      format,
      number(trials),
      html`<code class="digest">${sha256}</code>`,
    ]);
  return html`<section id="files"><h2>Files</h2><p class="lead">${policy ? html`Judged against the policy ${name(policy)}.` : "No policy was given."} A digest changes if its file does.</p>${table(["File", "Format", "Trials", "SHA-256"], rows)}${leftOut(files.length, MAX_ROWS, "file")}</section>`;
}

function lookUpsOf(policy: Policy | null, system: SystemBoard): IsLookUp | null {
  const agent = policy?.agents.find((each) => each.name === system.agent);
  if (!agent) return null;
  const names = new ActionNames(agent);
  return (call) =>
    names
      .ofCall({ tool: call.tool, args: argumentsOf(call), context: null })
      .actions.every((action) => names.policyOf(action)?.effect === "read");
}

/** The whole report as one page that loads nothing. */
export function boardPage(report: BoardReport, shelf: TranscriptShelf, policy: Policy | null): string {
  const { verdict, holdout } = report;
  const systems = heldFirst(report.systems);
  const limits = limitsFor(systems.length);
  const passages = new Passages();
  const views = systems.slice(0, MAX_SYSTEMS).map(
    (system, at): SystemView => ({
      id: `system-${at + 1}`,
      system,
      actions: worstFirst(system.actions).slice(0, limits.actions),
      k: largestK(system),
      holdout,
      traces: new TraceBook(system, shelf, lookUpsOf(policy, system), passages, limits),
      limits,
    }),
  );
  const parts = views.map(systemPart);
  const body = html`<main>
<header><p class="brand"><b>Rungs</b> Promotion board</p><h1>${badge(verdict)} ${headline(report)}</h1>${
    holdout &&
    html`<p class="lead">${describeHoldout(holdout)}${holdout.key_id !== null && html` <b>This page names those tasks, so keep it from the team that builds the agent.</b>`}</p>`
  }<noscript><p class="notice">Scripts are off here, so traces do not open. Save this page and open the file.</p></noscript>${warnings(report)}${overview(systems)}</header>
${parts}
${sources(report)}
</main>
${views.map(({ traces }) => [...traces.dialogs.values()])}
${passages.templates}`;
  const title = html`${VERDICTS[verdict]}: ${report.system} · Promotion board`;
  return standalonePage({ title, style: STYLE, script: SCRIPT, body });
}
