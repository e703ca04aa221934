import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { installFromDebian } from "./debian.js";

/** The machine's own Chromium, for tests and screenshots. No browser is downloaded. */

export const HOW_TO_GET_CHROMIUM =
  "Chromium was not found. Install it (Debian: `apt-get install chromium`) so that it is on the PATH, or set " +
  "RUNGS_TEST_CHROMIUM to the program of Chromium or Chrome.";

/** The headless shell is the same engine without the browser's own interface, and opens a page in half the time. */
const NAMES = ["chromium-headless-shell", "chromium", "google-chrome", "chromium-browser"];
const ON_MACOS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = [...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))), ...ON_MACOS];
  return process.env.RUNGS_TEST_CHROMIUM || places.find((place) => existsSync(place));
}

export function findOrInstallChromium(): string | undefined {
  if (!findChromium()) installFromDebian("chromium-headless-shell");
  // Older releases of Debian have no such package.
  if (!findChromium()) installFromDebian("chromium");
  return findChromium();
}

/** It reaches files and loopback, and no other host. */
export async function launchChromium(executablePath: string): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
  return chromium.launch({ executablePath, args: [loopbackOnly, "--no-proxy-server"] });
}
