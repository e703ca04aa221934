import { randomUUID } from "node:crypto";
import type { ProxySettings } from "./gated-call.js";
import { openUpstream } from "./open-upstream.js";
import { Relay } from "./relay.js";
import { SessionRun } from "./session-run.js";
import { type Target, untilAborted } from "./upstream.js";

/** A listener's sessions, each with an upstream session or process of its own. Clients often leave without a word. */
export class Sessions {
  readonly #settings: ProxySettings;
  readonly #target: Target;
  readonly #limit: number;
  /** The least recently used comes first. */
  readonly #open = new Map<string, { relay: Relay; busy: number }>();
  readonly #closing = new Set<Promise<void>>();

  constructor(settings: ProxySettings, target: Target, limit: number) {
    this.#settings = settings;
    this.#target = target;
    this.#limit = limit;
  }

  /** Makes room by ending the session that has been quiet for longest. Null if every one has a request or stream open. */
  open(): string | null {
    if (this.#open.size >= this.#limit) {
      const quiet = [...this.#open].find(([, { busy }]) => busy === 0);
      if (!quiet || this.#closing.size >= this.#limit) return null;
      void this.end(quiet[0]);
    }
    const id = randomUUID();
    const upstream = openUpstream(this.#target, this.#settings.log);
    this.#open.set(id, { relay: new Relay(this.#settings, upstream, new SessionRun()), busy: 0 });
    void upstream.ended.then((reason) => {
      if (this.#open.has(id)) this.#settings.log(reason);
      return this.end(id);
    });
    return id;
  }

  /** False if there is no such session. Work goes on once its client is `gone`, but no longer keeps the session. */
  async use(id: string, gone: AbortSignal, work: (relay: Relay) => Promise<void>): Promise<boolean> {
    const session = this.#open.get(id);
    if (!session) return false;
    this.#open.delete(id);
    this.#open.set(id, session);
    session.busy++;
    await Promise.race([work(session.relay), untilAborted(gone)]).finally(() => session.busy--);
    return true;
  }

  /** False if there is no such session. */
  async end(id: string): Promise<boolean> {
    const session = this.#open.get(id);
    if (!session) return false;
    this.#open.delete(id);
    const closing = session.relay.close();
    this.#closing.add(closing);
    await closing.finally(() => this.#closing.delete(closing));
    return true;
  }

  drain(): Promise<unknown> {
    return Promise.all([...this.#open.values()].map(({ relay }) => relay.drain()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#closing, ...[...this.#open.keys()].map((id) => this.end(id))]);
  }
}
