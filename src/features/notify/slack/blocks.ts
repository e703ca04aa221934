import type { JsonObject } from "../../../api/common.js";
import { showUnseen } from "../../../api/unseen.js";

/** Block Kit in which text stays text: only `plain_text`, with no emoji, and nothing that cannot be seen. */

const SECTION_CHARACTERS = 3000;
const LINE_BYTES = 400;

/** Longer than any indent. It could push what follows out of sight, or leave a section with nothing in it. */
const LONG_BLANK = / {140,}/g;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** One character or escape, which no cut may divide. */
const GLYPH = /&\w+;|\\u[\da-f]{4}|\\.|./gsu;

export type Block = JsonObject;

/** One line. The escapes are JSON's own, so a line of JSON keeps its value. */
function literal(text: string): string {
  return showUnseen(text)
    .replace(LONG_BLANK, (found) => "\\u0020".repeat(found.length))
    .replace(/[&<>]/g, (found) => ENTITIES[found] as string);
}

export function bytesSent(value: Block[] | string): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** One line, which says so if it was too long to show. */
export function brief(text: string): string {
  let kept = "";
  for (const [glyph] of literal(text.slice(0, LINE_BYTES)).matchAll(GLYPH)) {
    if (bytesSent(kept + glyph) > LINE_BYTES) return `${kept}… (cut short)`;
    kept += glyph;
  }
  return kept;
}

function plain(text: string): JsonObject {
  return { type: "plain_text", text, emoji: false };
}

export function header(text: string): Block {
  return { type: "header", text: plain(text) };
}

/** Takes lines that are already literal, and spreads them over as many sections as they need. */
export function sections(lines: readonly string[]): Block[] {
  const texts = [""];
  for (const [glyph] of lines.join("\n").matchAll(GLYPH)) {
    const last = texts.pop() ?? "";
    texts.push(...(last.length + glyph.length > SECTION_CHARACTERS ? [last, glyph] : [last + glyph]));
  }
  // Without `expand`, Slack folds the end of a long section away, while the buttons stay in view.
  return texts.filter(Boolean).map((text) => ({ type: "section", text: plain(text), expand: true }));
}

/** A line for each fact that has a value. */
export function facts(values: Record<string, string | null | undefined | false>): Block[] {
  return sections(Object.entries(values).flatMap(([label, value]) => (value ? [`${label}: ${brief(value)}`] : [])));
}

/** The whole of a value, or null if it takes more than `bytes`. */
export function whole(headings: string[], value: JsonObject, bytes: number): Block[] | null {
  if (JSON.stringify(value).length > bytes) return null;
  for (const indent of [2, 0]) {
    const blocks = sections([...headings, ...JSON.stringify(value, null, indent).split("\n")].map(literal));
    if (bytesSent(blocks) <= bytes) return blocks;
  }
  return null;
}

const BUTTONS = {
  approve: { text: plain("Approve"), style: "primary" },
  reject: { text: plain("Reject"), style: "danger" },
  sign: { text: plain("Sign"), style: "primary" },
};
export type Button = keyof typeof BUTTONS;

export function buttons(names: readonly Button[], value: string): Block[] {
  const elements = names.map((name) => ({ type: "button", action_id: name, value, ...BUTTONS[name] }));
  return elements.length > 0 ? [{ type: "actions", elements }] : [];
}
