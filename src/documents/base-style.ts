/** Colours, type, and the pieces that every section uses. */
export const BASE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #fafafb; --card: #fff; --sunk: #f3f4f6; --line: #e4e5e9; --ink: #1a1c21; --quiet: #5d626d; --accent: #4a52c8;
  --good: #17693f; --good-wash: #e4f4ea; --bad: #b0271f; --bad-wash: #fce9e7; --warn: #7f5200; --warn-wash: #fcf1d8;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1012; --card: #17181c; --sunk: #202227; --line: #2b2d34; --ink: #e9eaee; --quiet: #9da2ae; --accent: #9aa2ff;
    --good: #6fd39b; --good-wash: #152b20; --bad: #ff9a90; --bad-wash: #3a1d1b; --warn: #edc067; --warn-wash: #332812;
  }
}
* { box-sizing: border-box; margin: 0; }
body {
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 14px/1.5 Inter, system-ui, -apple-system, "Segoe UI", sans-serif;
}
main { max-width: 1120px; margin: auto; padding: 36px 32px 80px; }
h1, h2, h3, h4, h5, b, th { font-weight: 600; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -.02em; }
h2 { font-size: 18px; letter-spacing: -.01em; }
h3 { font-size: 17px; letter-spacing: -.01em; }
h4 { font-size: 14px; }
h5 { margin: 12px 0 4px; font-size: 12px; color: var(--quiet); }
section { margin-top: 52px; scroll-margin-top: 64px; }
section > h4 { margin: 28px 0 10px; }
section > h4 + .lead { margin-top: -6px; }
nav + section { margin-top: 28px; }
article { margin-top: 24px; }
article + article, .table + article, header:has(.table) + article { margin-top: 56px; }
ul, ol { padding: 0; list-style: none; }
a { color: var(--accent); text-underline-offset: 2px; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px; }
code { font: .92em var(--mono); }
small { display: block; font-size: 12px; font-weight: 400; color: var(--quiet); }
em { padding: 1px 6px; border: 1px solid var(--line); border-radius: 5px; font-size: 11px; font-style: normal; font-weight: 500; color: var(--accent); white-space: nowrap; }
.quiet, .lead, .facts, .brand, .left-out, .aside { color: var(--quiet); }
.lead { max-width: 80ch; margin: 4px 0 16px; }
.brand { margin-bottom: 24px; }
.brand b { margin-right: 8px; padding-right: 12px; border-right: 1px solid var(--line); color: var(--ink); }
header > .lead, header > .table { margin-top: 16px; }
.facts span + span::before { content: "·"; margin: 0 8px; }
nav { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0 24px; margin-top: 8px; border-bottom: 1px solid var(--line); background: var(--page); }
nav a { padding: 10px 0; color: var(--quiet); font-weight: 500; text-decoration: none; }
nav a:hover { color: var(--ink); }
.skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.card, .table { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.badge { display: inline-block; padding: 1px 9px; border-radius: 6px; font-size: 12px; font-weight: 600; line-height: 20px; letter-spacing: 0; white-space: nowrap; }
h1 .badge { margin-right: 6px; padding: 5px 12px; border-radius: 8px; font-size: 15px; vertical-align: 4px; }
.promote, .good { background: var(--good-wash); color: var(--good); }
.hold, .error { background: var(--warn-wash); color: var(--warn); }
.bad { background: var(--bad-wash); color: var(--bad); }
.urgent, .cause.urgent { color: var(--bad); }
.notice { padding: 10px 14px; border-radius: 8px; background: var(--sunk); color: var(--quiet); }
.left-out, .aside { margin-top: 12px; font-size: 13px; }
.warnings { margin-top: 20px; padding: 2px 16px 10px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.warnings .fold > summary { color: var(--warn); }
.warnings li { margin-top: 4px; }
summary { cursor: pointer; }
.fold { margin-top: 8px; }
.fold > summary { width: fit-content; padding: 2px 0; font-size: 13px; font-weight: 500; color: var(--quiet); list-style: none; }
.fold > summary::-webkit-details-marker { display: none; }
.fold > summary::before { content: ""; display: inline-block; width: 6px; height: 6px; margin: 0 9px 1px 0; border: solid; border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.fold[open] > summary::before { margin: 0 7px 3px 2px; rotate: 45deg; }
.fold > summary:hover { color: var(--ink); }
.fold > .table, .fold > .chips, .aside .chips { margin-top: 8px; }
.chips { display: flex; flex-wrap: wrap; gap: 6px; font-size: 13px; }
.chips li { padding: 3px 9px; border-radius: 6px; background: var(--sunk); }
.chips a { text-decoration: none; }
.chips .more { background: none; color: var(--quiet); }
.table { width: 100%; border-spacing: 0; overflow-wrap: break-word; }
.table :is(th, td) { padding: 10px 16px; text-align: left; vertical-align: top; }
.table thead th { font-size: 12px; font-weight: 500; color: var(--quiet); }
.table tbody :is(th, td) { border-top: 1px solid var(--line); }
.table tbody th { min-width: 180px; font-weight: 500; }
.table :is(bdi, code) { overflow-wrap: anywhere; }
.table td:has(bdi) { min-width: 170px; }
.digest { font-size: 11px; color: var(--quiet); }
`;
