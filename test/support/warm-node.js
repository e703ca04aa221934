// Runs the built command once for each message, in a Node that has already started and compiled it.
import { pathToFileURL } from "node:url";

const [node, , command, marker] = process.argv;
const emitters = [process, process.stdout, process.stderr];
const listeners = () =>
  emitters.flatMap((emitter) =>
    emitter.eventNames().flatMap((name) => emitter.rawListeners(name).map((listener) => ({ emitter, name, listener }))),
  );
let runs = 0;

// Standard input can be read only once, so a run that touches it is this process's last.
let isLast = false;
const stdin = Object.getOwnPropertyDescriptor(process, "stdin");
Object.defineProperty(process, "stdin", {
  get() {
    isLast = true;
    return stdin.get.call(process);
  },
});

process.on("message", async ({ args, cwd, env }) => {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [node, command, ...args];
  const before = new Set(listeners().map(({ listener }) => listener));

  // The run ends where a process would, so a command that leaves something open still hangs.
  process.channel.unref();
  process.once("beforeExit", () => {
    if (isLast) return;
    const code = process.exitCode ?? 0;
    for (const { emitter, name, listener } of listeners().filter(({ listener }) => !before.has(listener))) {
      if (name === "exit") listener(code);
      emitter.off(name, listener);
    }
    process.exitCode = undefined;
    process.channel.ref();
    process.stdout.write(marker);
    process.stderr.write(`${marker}${code}\n`);
  });
  // Under a new URL the launcher evaluates every chunk again, so no module remembers an earlier run.
  await import(`${pathToFileURL(command)}?${runs++}`);
});
