// Resumes a saved run on the built package, and prints what ran.
import { readFileSync } from "node:fs";
import { open } from "rungs";
import * as z from "zod";

const { subpath, driver, db, saved, now } = JSON.parse(readFileSync(0, "utf8"));
const rungs = await open({ db, clock: () => now });
const ran = [];
const drive = (await import(`./drivers/${subpath}.js`))[driver];
await drive(await import(`rungs/${subpath}`), {
  agent: rungs.agent("support"),
  options: { run: "ticket-1" },
  schema: z.object({ amount: z.number() }),
  execute: (args) => ran.push(args),
  saved,
});
await rungs.close();
console.log(JSON.stringify(ran));
