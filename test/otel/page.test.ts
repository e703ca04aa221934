import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { policyText } from "../support/world.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const SDK = `
import { trace } from "@opentelemetry/api";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
const printer = { onStart() {}, onEnd: ({ name, attributes }) => console.log(JSON.stringify({ name, attributes })) };
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [printer] }));`;

it("emits a span from the page's snippet, on the built package", () => {
  const { dir, write } = workspace();
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(ROOT, join(dir, "node_modules/rungs"), "junction");
  symlinkSync(join(ROOT, "node_modules/@opentelemetry"), join(dir, "node_modules/@opentelemetry"), "junction");
  const page = readFileSync(join(ROOT, "docs/integrations/opentelemetry.md"), "utf8");
  write("rungs.yaml", policyText());
  write("sdk.mjs", SDK);
  write("agent.mjs", page.split("```js\n")[1].split("```")[0]);
  const options = { cwd: dir, env: { ...process.env, RUNGS_DB: undefined }, encoding: "utf8" };
  expect(JSON.parse(execFileSync(process.execPath, ["--import", "./sdk.mjs", "agent.mjs"], options))).toMatchObject({
    name: "rungs.decide",
    attributes: { "rungs.verdict": "shadow", "rungs.action": "refund" },
  });
});
