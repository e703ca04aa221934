import type { TraceStep } from "../../../api/board-records.js";
import { type Content, html, type Markup, passage } from "../../../documents/markup.js";
import type { UngatedCall } from "../report.js";
import { count } from "../wording.js";
import { argumentsOf, type ShownCall } from "./divergence.js";
import { name } from "./parts.js";
import type { Passages } from "./passages.js";

const ROLES = { system: "System prompt", user: "User", assistant: "Agent", tool: "Tool" };

/** Of a longer stretch, the start, the end and the first ungated calls are shown. */
const MAX_STEPS = 120;
const MAX_MARKED = 20;
const MAX_COMPARED = 2_000;

/** One trial's transcript, with its ungated calls by step. */
export interface Transcript {
  steps: TraceStep[];
  ungated: ReadonlyMap<number, UngatedCall>;
}

function text(content: string, longest: number, passages: Passages): Markup {
  if (content.length > longest) return passages.folded(content, Math.min(120, longest));
  return html`<div class="text" dir="auto">${passage(content)}</div>`;
}

/** One argument to a line. Those that the other trial gave differently are marked. */
function compared(call: ShownCall, differing: string[]): Content {
  const args = call.text.length <= MAX_COMPARED && argumentsOf(call);
  if (!args) return null;
  return Object.entries(args).map(([key, value]) => {
    const line = passage(`${key}: ${JSON.stringify(value)}`);
    return html`<div class="text">${differing.includes(key) ? html`<mark>${line}</mark>` : line}</div>`;
  });
}

export function step(
  { steps, ungated: marks }: Transcript,
  at: number,
  passages: Passages,
  differing: string[] = [],
): Markup {
  const [shown, ungated] = [steps[at] as TraceStep, marks.get(at)];
  if (shown.kind === "message") {
    const longest = shown.role === "system" || shown.role === "tool" ? 80 : 500;
    return html`<li class="step"><p class="who"><span>${at + 1}</span>${ROLES[shown.role]}</p>${text(shown.text, longest, passages)}</li>`;
  }
  const tags = [!shown.ran && "did not run", shown.approval].map((tag) => tag && html` <em>${tag}</em>`);
  return html`<li class="step call${ungated && " ungated"}"><p class="who"><span>${at + 1}</span><code>${name(shown.tool)}</code>${tags}</p>${
    ungated && html`<p class="alarm"><b>Ungated.</b> ${name(ungated.reason)}</p>`
  }<div class="code">${(differing.length > 0 && compared(shown, differing)) || text(shown.text, 700, passages)}</div>${
    shown.output !== null && html`<div class="code output">${text(shown.output || "(nothing)", 80, passages)}</div>`
  }</li>`;
}

/** The steps from `from` up to, but not including, `to`. */
export function stretch(transcript: Transcript, from: number, to: number, passages: Passages): Markup {
  const items: Content[] = [];
  let skipped = 0;
  let marked = 0;
  for (let at = from; at < to; at++) {
    const inMiddle = at - from >= MAX_STEPS / 2 && to - at > MAX_STEPS / 2;
    if (inMiddle && !(transcript.ungated.has(at) && marked++ < MAX_MARKED)) {
      skipped++;
      continue;
    }
    if (skipped > 0)
      items.push(html`<li class="left-out">Left out: ${count(skipped, "step")}. The results file has them.</li>`);
    skipped = 0;
    items.push(step(transcript, at, passages));
  }
  return html`<ol class="steps">${items}</ol>`;
}
