import { html as escaping } from "hono/html";
import type { HtmlEscapedString } from "hono/utils/html";
import { showUnseen } from "../api/unseen.js";
import { clipped } from "./clipped.js";

export type Markup = HtmlEscapedString;
export type Content = Markup | string | number | false | null | undefined | Content[];

const MAX_LINE = 500;
const LAYOUT = { "\n": "\n", "\t": "\t" };

function seen(value: Content): Content {
  if (Array.isArray(value)) return value.map(seen);
  return typeof value === "string" ? showUnseen(clipped(value, MAX_LINE)) : value;
}

/** Hono's escaping template, in which each string also becomes one line of bounded length, with nothing unseen. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  // Hono returns a promise only when it is given one.
  return escaping(strings, ...values.map(seen)) as Markup;
}

/** Text of any length that keeps its lines. */
export function passage(text: string): Markup {
  return escaping`${showUnseen(text.replaceAll("\r\n", "\n"), LAYOUT)}` as Markup;
}
