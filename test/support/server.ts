import { connect, open } from "rungs";
import { onTestFinished } from "vitest";
import { startServer } from "../../src/server/serve.js";

/** A real server in this process, on loopback. `logs` has each line that it logged, parsed. */
export async function server(options = {}) {
  const logs = [];
  const log = { level: "debug", to: { write: (line) => logs.push(JSON.parse(line)) } };
  const running = await startServer({ db: ":memory:", host: "127.0.0.1", port: 0, log, ...options });
  onTestFinished(running.close);
  return { ...running, logs };
}

/** What `open` gives, but through a server: each identity gets a token of its own. */
export async function openOverHttp({ identity, ...options }) {
  const { url, first_token, logs, close } = await server(options);
  const tokenFor = (maker, holder) => maker.createToken({ ...holder, expires_in: null }).then(({ token }) => token);
  const token = await tokenFor(await connect({ url, token: first_token.token }), identity);
  const rungs = await connect({ url, token, retries: 0 });
  const as = (other) =>
    deferred(
      tokenFor(rungs, other).then((made) => connect({ url, token: made, retries: 0 })),
      rungs,
    );
  return { ...rungs, as, url, token, logs, stopServer: close };
}

/** `as` and `agent` answer at once, though a token takes a request to make. */
function deferred(handle, shape) {
  const methodsOf = (target, names) =>
    Object.fromEntries(names.map((name) => [name, async (...args) => (await target)[name](...args)]));
  return {
    ...methodsOf(handle, Object.keys(shape)),
    agent(...args) {
      const agent = handle.then((rungs) => rungs.agent(...args));
      const guard =
        (...tool) =>
        async (...call) =>
          (await agent).guard(...tool)(...call);
      return { ...methodsOf(agent, Object.keys(shape.agent("any"))), guard };
    },
  };
}

export const DOORS = { open, connect: openOverHttp };
