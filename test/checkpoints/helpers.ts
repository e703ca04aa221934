import { world } from "../support/world.js";

const FREE = { start: "autonomous", audit: 0 };
export const ACTIONS = {
  look: { tools: ["look"], effect: "read" },
  book: { tools: ["book"], effect: "reversible", ...FREE, redact: ["card"] },
  cancel: { tools: ["cancel"], effect: "reversible", ...FREE },
  note: { tools: ["note"], effect: "reversible", ...FREE },
  send: { tools: ["send"], effect: "irreversible", ...FREE },
};

export const segment = (name, work, check = () => true) => ({ name, done: `${name} is done`, work, check });

/** Books each room, and adds its booking to the state. */
export const booking = (name, rooms, check = undefined) =>
  segment(
    name,
    async ({ state, call, attempt }) => {
      for (const room of typeof rooms === "function" ? rooms(attempt) : rooms) state.push(await call("book", { room }));
      return state;
    },
    check,
  );

/** A check that gives these verdicts in turn, and then passes. */
export const failing =
  (...verdicts) =>
  () =>
    verdicts.shift() ?? true;

/** A scripted hotel behind the gate. `log` has every tool that really ran. */
export async function hotel(actions = {}, options = {}) {
  const merged = Object.entries(ACTIONS).map(([name, action]) => [name, { ...action, ...actions[name] }]);
  const w = await world({ actions: Object.fromEntries(merged) }, options);
  const log = [];
  const logged = (name, reply) => (args) => {
    log.push([name, ...Object.values(args)].join(" "));
    return reply?.(args);
  };
  const tools = {
    look: { run: logged("look", () => "seen") },
    book: { run: logged("book", ({ room }) => `${room}!`), undo: (_, id) => ({ tool: "cancel", args: { id } }) },
    cancel: { run: logged("cancel") },
    note: { run: logged("note") },
    send: { run: logged("send") },
  };
  const run = (segments, more = {}) =>
    w.agent.runCheckpointed({ run: "trip", done: "The trip is booked", state: [], tools, segments, ...more });
  return { ...w, log, tools, run };
}

/** A promise that the test settles, and another for when the code under test has reached it. */
export function latch() {
  const parts = {};
  parts.reached = new Promise((resolve) => Object.assign(parts, { reach: resolve }));
  const opened = new Promise((resolve) => Object.assign(parts, { open: resolve }));
  parts.wait = () => {
    parts.reach();
    return opened;
  };
  return parts;
}
