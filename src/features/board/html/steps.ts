import type { UngatedCall } from "../report.js";
import type { ShownStep } from "../transcripts.js";
import { type Content, html, type Markup, passage } from "./markup.js";
import { name } from "./parts.js";
import type { Passages } from "./passages.js";
import { count } from "./wording.js";

const ROLES = { system: "System prompt", user: "User", assistant: "Agent", tool: "Tool" };
export const UNGATED_RULES = { scope: "Ran outside its scope", approve_if: "Ran without the approval it needed" };

/** Of a longer stretch, the start, the end and the first ungated calls are shown. */
const MAX_STEPS = 120;
const MAX_MARKED = 20;

/** One trial's transcript, with its ungated calls by step. */
export interface Transcript {
  steps: ShownStep[];
  ungated: ReadonlyMap<number, UngatedCall>;
}

function text(content: string, longest: number, passages: Passages): Markup {
  if (content.length > longest) return passages.folded(content, Math.min(120, longest));
  return html`<div class="text" dir="auto">${passage(content)}</div>`;
}

function step(shown: ShownStep, at: number, ungated: UngatedCall | undefined, passages: Passages): Markup {
  if (shown.kind === "message") {
    const longest = shown.role === "system" || shown.role === "tool" ? 80 : 500;
    return html`<li class="step"><p class="who"><span>${at + 1}</span>${ROLES[shown.role]}</p>${text(shown.text, longest, passages)}</li>`;
  }
  const tags = [!shown.ran && "did not run", shown.approval].map((tag) => tag && html` <em>${tag}</em>`);
  return html`<li class="step call${ungated && " ungated"}"><p class="who"><span>${at + 1}</span><code>${name(shown.tool)}</code>${tags}</p>${
    ungated && html`<p class="alarm"><b>Ungated.</b> ${UNGATED_RULES[ungated.rule]}: ${name(ungated.reason)}</p>`
  }<div class="code">${text(shown.text, 700, passages)}</div>${
    shown.output !== null && html`<div class="code output">${text(shown.output || "(nothing)", 80, passages)}</div>`
  }</li>`;
}

/** The steps from `from` up to, but not including, `to`. */
export function stretch({ steps, ungated }: Transcript, from: number, to: number, passages: Passages): Markup {
  const items: Content[] = [];
  let skipped = 0;
  let marked = 0;
  for (const [offset, shown] of steps.slice(from, to).entries()) {
    const at = from + offset;
    const inMiddle = offset >= MAX_STEPS / 2 && to - at > MAX_STEPS / 2;
    if (inMiddle && !(ungated.has(at) && marked++ < MAX_MARKED)) {
      skipped++;
      continue;
    }
    if (skipped > 0)
      items.push(html`<li class="left-out">Left out: ${count(skipped, "step")}. The results file has them.</li>`);
    skipped = 0;
    items.push(step(shown, at, ungated.get(at), passages));
  }
  return html`<ol class="steps">${items}</ol>`;
}
