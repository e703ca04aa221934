import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { server } from "../support/server.js";
import { scratchFolder } from "../support/world.js";
import { caller, expectProblem } from "./helpers.js";

const FILES = { "index.html": "<!doctype html>", "favicon.svg": "<svg/>", "assets/main-A1_b.js": "start()" };

async function served(files) {
  const console_folder = scratchFolder();
  mkdirSync(join(console_folder, "assets"));
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(console_folder, name), text);
    writeFileSync(join(console_folder, `${name}.gz`), gzipSync(text));
  }
  return caller((await server({ console_folder })).url);
}

it("serves the console to anyone, under a strict policy, and lets only hashed files be cached", async () => {
  const get = await served(FILES);
  const [page, icon, script] = await Promise.all(
    ["/", "/favicon.svg", "/assets/main-A1_b.js"].map((path) => get(`GET ${path}`)),
  );
  expect([page.body, icon.body, script.body]).toEqual(Object.values(FILES));
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
  });
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(page.headers.get("content-security-policy")).not.toMatch(/unsafe|\*|:/);
  expect(script.headers.get("cache-control")).toMatch(/immutable/);
  expect(script.headers.get("content-type")).toMatch(/^text\/javascript/);
});

it("compresses only for a browser that accepts it", async () => {
  const get = await served(FILES);
  const cases = { "br, gzip": "gzip", "gzip;q=0.5, br": "gzip", "gzip;q=0, br": null, identity: null };
  for (const [accepted, encoding] of Object.entries(cases)) {
    const { headers, body } = await get("GET /assets/main-A1_b.js", undefined, {
      headers: { "accept-encoding": accepted },
    });
    expect([headers.get("content-encoding"), headers.get("vary"), body]).toEqual([
      encoding,
      "accept-encoding",
      "start()",
    ]);
  }
});

it("serves nothing else from the folder, and says so when the console is not built", async () => {
  const get = await served({ "private.js": "private" });
  for (const path of ["private.js", "assets/..%2Fprivate.js", "assets/missing.js", "assets/%00.js"])
    expectProblem(await get(`GET /${path}`), 404, "not_found");
  expectProblem(await get("GET /"), 404, "not_found", /not built/);
});
