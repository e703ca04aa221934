import { createHash } from "node:crypto";
import { raw } from "hono/html";
import { BASE_STYLE } from "./base-style.js";
import { html, type Markup } from "./markup.js";

/** `style` and `script` go in unescaped, so they must hold nobody else's text. */
interface Page {
  title: Markup;
  style: string;
  script?: string;
  body: Markup;
}

/** A whole HTML file that loads nothing, and whose content policy admits only its own style and script. */
export function standalonePage({ title, style, script, body }: Page): string {
  const css = BASE_STYLE + style;
  const scripts = script === undefined ? "" : ` script-src ${sourceHash(script)};`;
  const policy = `default-src 'none'; style-src ${sourceHash(css)};${scripts} base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${raw(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(css)}</style>
</head>
<body>
${body}
${script !== undefined && html`<script>${raw(script)}</script>\n`}</body>
</html>
`.toString();
}

function sourceHash(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
