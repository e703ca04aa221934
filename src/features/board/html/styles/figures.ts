/** The verdicts, the four questions, the curves and the grid. */
export const FIGURES = `
.verdict { display: grid; grid-template-columns: 76px minmax(0, 1fr) 210px; gap: 4px 16px; padding: 14px 20px; }
.verdict + .verdict { border-top: 1px solid var(--line); }
.verdict .fold { margin-top: 2px; }
.verdict .fold li { min-height: 24px; }
.cause { color: var(--quiet); }
.cause:not(.urgent) > span { color: var(--ink); }
.cause.urgent > span { font-weight: 600; }
.why > .quiet { font-size: 13px; }
.tally { padding-top: 8px; }
.meter { display: block; width: 100%; height: 6px; margin-bottom: 6px; border-radius: 3px; background: var(--line); fill: var(--accent); }
.questions { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 12px; margin-bottom: 12px; }
.question { padding: 16px 18px; font-size: 13px; }
.answer { margin: 12px 0 8px; font-size: 28px; font-weight: 600; line-height: 36px; letter-spacing: -.02em; }
.answer small { display: inline; font-size: 13px; letter-spacing: 0; }
.answer .quiet { font-size: 18px; font-weight: 500; }
.answer ~ p { margin-top: 4px; font-size: 12px; color: var(--quiet); }
.overall { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 16px 40px; align-items: start; padding: 18px 20px; }
.numbers { width: 100%; border-spacing: 0; font-size: 13px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
.numbers :is(th, td) { padding: 7px 0 7px 8px; font-weight: 400; text-align: right; }
.numbers tr > :first-child { padding-left: 0; text-align: left; }
.numbers thead th { padding-top: 0; font-size: 12px; color: var(--quiet); }
.numbers tbody :is(th, td) { border-top: 1px solid var(--line); }
.multiples { display: grid; grid-template-columns: repeat(auto-fill, minmax(240px, 1fr)); gap: 12px; }
.multiples figure { padding: 14px 16px; }
.multiples .fold p { font-size: 12px; }
.curve { display: block; width: calc(100% - 52px); margin: 4px 10px 0 42px; overflow: visible; }
.curve text { font-size: 11px; fill: var(--quiet); }
.curve .value { font-size: 12px; font-weight: 600; fill: var(--ink); }
.curve circle { fill: var(--accent); }
.rule { stroke: var(--line); }
.band { fill: var(--accent); opacity: .13; }
.whisker { stroke: var(--accent); stroke-width: 16; opacity: .13; }
.line { fill: none; stroke: var(--accent); stroke-width: 2; vector-effect: non-scaling-stroke; }
.axis { padding-left: 32px; font-size: 11px; text-align: center; color: var(--quiet); }
.legend { display: flex; flex-wrap: wrap; gap: 8px 20px; margin-bottom: 12px; font-size: 12px; color: var(--quiet); }
.legend li { display: flex; align-items: center; gap: 8px; }
.grid { padding: 12px 20px; column-gap: 48px; column-rule: 1px solid var(--line); }
.grid.narrow { columns: 420px; }
.grid.tiny { columns: 280px; }
.grid li { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 2fr) auto; gap: 4px 12px; align-items: baseline; padding: 4px 0; break-inside: avoid; }
.grid.narrow li { grid-template-columns: minmax(0, 1fr) 220px auto; }
.grid.tiny li { grid-template-columns: minmax(0, 1fr) 136px auto; }
.grid li > small { min-width: 36px; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.task { font-size: 13px; }
.task .quiet { font-size: 12px; }
.cells { display: flex; flex-wrap: wrap; gap: 4px; align-items: baseline; }
.cell { position: relative; flex: none; width: 24px; height: 24px; border-radius: 5px; font-size: 12px; font-weight: 600; line-height: 24px; text-align: center; text-decoration: none; }
a.cell:hover { box-shadow: 0 0 0 1.5px currentColor; }
.cell.ungated { box-shadow: inset 0 0 0 2px var(--bad); }
.cell.ungated::after { content: ""; position: absolute; top: 1px; right: 1px; border: 4.5px solid var(--bad); border-bottom-color: transparent; border-left-color: transparent; }
.records { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 16px; padding: 16px 20px; }
.records dt { font-size: 13px; }
.records b { font-size: 18px; }
`;
