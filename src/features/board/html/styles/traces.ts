/** The sheet in which a trace is read. */
export const TRACES = `
html:has(dialog[open]) { overflow: hidden; }
dialog { width: min(1180px, 100% - 48px); max-width: none; max-height: calc(100% - 48px); margin: 24px auto auto; padding: 0; border: 1px solid var(--line); border-radius: 12px; background: var(--card); color: inherit; }
dialog::backdrop { background: rgb(10 11 14 / .55); }
.bar { position: sticky; top: 0; z-index: 1; display: flex; gap: 16px; align-items: start; justify-content: space-between; padding: 14px 24px; border-bottom: 1px solid var(--line); background: var(--card); }
.bar h2 { max-height: 25vh; overflow: hidden; }
.bar h2 > span:not(.badge) { margin: 0 4px 0 8px; font-size: 14px; font-weight: 500; letter-spacing: 0; }
button { flex: none; padding: 4px 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; font-weight: 500; cursor: pointer; }
.tools { display: flex; flex: none; gap: 6px; }
dialog:focus-visible { outline: 0; border-radius: 12px; }
mark { border-radius: 3px; background: var(--warn-wash); color: var(--ink); }
button:disabled { opacity: .4; cursor: default; }
button:enabled:hover { background: var(--sunk); }
.sheet { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; padding: 14px 24px 24px; }
.sheet > .fold { margin: 0; }
.sheet > .facts { font-size: 13px; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 24px; margin-top: 12px; }
.fold > .pair { padding: 0 17px; }
.alone { max-width: 780px; }
.side-name { margin-bottom: 8px; font-size: 13px; font-weight: 500; }
.differs { padding: 14px 16px 8px; border: 1px solid var(--accent); border-radius: 10px; }
.differs h3 { font-size: 14px; color: var(--accent); }
.step { margin-bottom: 8px; padding: 8px 12px; border: 1px solid transparent; border-radius: 8px; font-size: 13px; }
.steps .left-out { margin: 12px; }
.call { border-color: var(--line); background: var(--page); }
.step.ungated { border-color: var(--bad); }
.who { margin-bottom: 2px; font-size: 12px; font-weight: 600; color: var(--quiet); }
.who > span { margin-right: 8px; font-weight: 400; font-variant-numeric: tabular-nums; }
.who code { font-size: 13px; font-weight: 600; color: var(--ink); }
.alarm { margin: 6px 0; padding: 6px 10px; border-radius: 6px; background: var(--bad-wash); color: var(--bad); }
.text { white-space: pre-wrap; overflow: hidden; }
.code { font: 12px/1.55 var(--mono); }
.output { margin-top: 6px; padding-top: 6px; border-top: 1px solid var(--line); color: var(--quiet); }
.output::before { content: "Returned"; display: block; font: 500 11px/1.6 Inter, system-ui, sans-serif; }
[data-text] > summary { min-height: 24px; }
[data-text] i { font: 12px Inter, system-ui, sans-serif; color: var(--accent); white-space: nowrap; }
[data-text][open] > summary > span { display: none; }
`;
