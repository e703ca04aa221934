/** Opens traces, keeps the address pointing at the open one, fills folded texts, and unfolds the page for printing. */
export const SCRIPT = `
const traceAt = (hash) => /^#trace-\\d+$/.test(hash) ? document.querySelector(hash) : null;
const on = (type, listener) => addEventListener(type, listener, true);
// A sandboxed frame may refuse, and the trace is open either way.
const point = (address) => { try { history.replaceState(null, "", address); } catch {} };

function follow() {
  const trace = traceAt(location.hash);
  if (!trace || trace.open) return;
  document.querySelector("dialog[open]")?.close();
  trace.showModal();
}

on("click", (event) => {
  if (event.target.matches("dialog, [data-close]")) return event.target.closest("dialog").close();
  const link = event.target.closest("a");
  const trace = link && traceAt(link.hash);
  if (!trace || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  trace.showModal();
  point(link.hash);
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
