import { clipped } from "../../../documents/clipped.js";
import { html, type Markup, passage } from "../../../documents/markup.js";
import { count } from "../wording.js";
import { MAX_TRACE_BYTES } from "./limits.js";

/** Long texts stand once in the page, however many traces quote them. The script copies one into a fold that opens. */
export class Passages {
  readonly #ids = new Map<string, number>();
  readonly templates: Markup[] = [];
  bytes = 0;

  folded(text: string, preview: number): Markup {
    const start = clipped(text.slice(0, preview * 4).replace(/[ \t\r\n]+/g, " "), preview);
    // One trace alone can hold more than the whole page should.
    if (this.bytes >= MAX_TRACE_BYTES && !this.#ids.has(text)) {
      return html`<div class="text" dir="auto">${start} <span class="quiet">Left out: the rest of ${count(text.length, "character")}.</span></div>`;
    }
    return html`<details data-text="text-${this.#idOf(text)}"><summary><span dir="auto">${start}</span> <i>${count(text.length, "character")}</i></summary></details>`;
  }

  #idOf(text: string): number {
    const known = this.#ids.get(text);
    if (known !== undefined) return known;
    const id = this.#ids.size;
    const template = html`<template id="text-${id}"><div class="text" dir="auto">${passage(text)}</div></template>`;
    this.#ids.set(text, id);
    this.templates.push(template);
    this.bytes += Buffer.byteLength(template.toString());
    return id;
  }
}
