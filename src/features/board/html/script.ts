/** Opens traces and moves between them, keeps the address pointing at the open one, fills folded texts, and unfolds the page for printing. */
export const SCRIPT = `
const traceAt = (hash) => /^#trace-\\d+$/.test(hash) ? document.querySelector(hash) : null;
const on = (type, listener) => addEventListener(type, listener, true);
// A sandboxed frame may refuse, and the trace is open either way.
const point = (address) => { try { history.replaceState(null, "", address); } catch {} };

const cells = [...document.querySelectorAll("a.cell")];
const neighbour = (trace, by) => {
  const at = cells.findIndex(({ hash }) => hash === "#" + trace.id);
  return at === -1 ? undefined : cells[at + by];
};

function show(trace) {
  document.querySelector("dialog[open]")?.close();
  for (const button of trace.querySelectorAll("[data-move]")) button.disabled = !neighbour(trace, +button.dataset.move);
  trace.showModal();
  point("#" + trace.id);
}

// The cell takes the focus first, so that closing the trace leads back to it.
function move(trace, by) {
  const cell = neighbour(trace, by);
  if (!cell) return;
  trace.close();
  cell.focus();
  const next = traceAt(cell.hash);
  show(next);
  next.querySelector('[data-move="' + by + '"]').focus();
}

function follow() {
  const trace = traceAt(location.hash);
  if (trace && !trace.open) show(trace);
}

on("click", (event) => {
  const { target } = event;
  if (target.matches("[data-move]")) return move(target.closest("dialog"), +target.dataset.move);
  if (target.matches("dialog, [data-close]")) return target.closest("dialog").close();
  const link = target.closest("a");
  const trace = link && traceAt(link.hash);
  if (!trace || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(trace);
});

on("keydown", ({ key, altKey, ctrlKey, metaKey, shiftKey }) => {
  const [trace, by] = [document.querySelector("dialog[open]"), { ArrowLeft: -1, ArrowRight: 1 }[key]];
  if (trace && by && !(altKey || ctrlKey || metaKey || shiftKey)) move(trace, by);
});

on("close", () => {
  if (!document.querySelector("dialog[open]")) point(location.href.split("#")[0]);
});

on("toggle", ({ target }) => {
  if (target.dataset.text && target.children.length === 1) {
    target.append(document.getElementById(target.dataset.text).content.cloneNode(true));
  }
});

let unfolded = [];
on("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main .fold:not([open]), dialog[open] .fold:not([open])")];
  for (const fold of unfolded) fold.open = true;
});
on("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});

on("hashchange", follow);
follow();
`;
