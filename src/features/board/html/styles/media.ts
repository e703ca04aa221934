/** Narrow screens and paper. */
export const MEDIA = `
@media (max-width: 960px) {
  .questions { grid-template-columns: repeat(2, minmax(0, 1fr)); }
}
@media screen and (max-width: 820px) {
  main { padding: 20px 16px 48px; }
  h1 { font-size: 22px; }
  h1 .badge { display: block; width: fit-content; margin-bottom: 10px; }
  nav { position: static; gap: 0 18px; padding-bottom: 6px; }
  nav a { padding: 4px 0; }
  section { margin-top: 40px; scroll-margin-top: 16px; }
  .verdict, .overall, .pair { grid-template-columns: minmax(0, 1fr); }
  .verdict, .overall, .question { padding: 14px; }
  .answer small { display: block; line-height: 1.3; }
  .grid { padding: 10px 14px; }
  .grid:not(.tiny) li, .grid.narrow:not(.tiny) li { grid-template-columns: minmax(0, 1fr) auto; }
  .grid:not(.tiny) .cells { grid-area: 2 / 1 / 3 / 3; }
  .table thead { display: none; }
  .table, .table :is(tbody, tr, th) { display: block; }
  .table tbody tr { padding: 10px 14px; }
  .table tr + tr { border-top: 1px solid var(--line); }
  .table tbody :is(th, td) { padding: 3px 0; border: 0; }
  .table td { display: grid; grid-template-columns: 96px minmax(0, 1fr); gap: 12px; align-items: baseline; }
  .table td::before { content: attr(data-label); font-size: 12px; color: var(--quiet); }
  dialog { width: 100%; height: 100%; max-height: none; margin: 0; border: 0; border-radius: 0; }
  .bar, .sheet { padding-inline: 14px; }
  .pair { gap: 12px; }
  .fold > .pair { padding: 0; }
}
@page { margin: 14mm; }
@media print {
  :root { color-scheme: light; --page: #fff; print-color-adjust: exact; }
  body { font-size: 12px; }
  main { max-width: none; padding: 0; }
  nav, button, .skip, body:has(dialog[open]) main { display: none; }
  section { margin-top: 28px; }
  h2, h3, h4, .lead, .legend, summary { break-after: avoid; }
  tr, figure, .verdict, .question, .overall, .records, .step { break-inside: avoid; }
  .verdict { grid-template-columns: 70px minmax(0, 1fr) 150px; }
  .multiples { grid-template-columns: repeat(3, minmax(0, 1fr)); }
  .table :is(th, td) { padding: 6px 10px; }
  .table tbody th, .table td:has(bdi) { min-width: 130px; }
  html:has(dialog[open]) { overflow: visible; }
  dialog:modal { position: absolute; inset: 0 0 auto; width: 100%; max-height: none; margin: 0; overflow: visible; border: 0; }
  dialog::backdrop { display: none; }
  .bar { position: static; }
}
`;
