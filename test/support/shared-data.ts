import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const WITHOUT_DATA = "The public test data is not in ../shared/data, beside the checkout.";

/** The path of a public file that the project does not ship, or null where it is absent. */
export function sharedData(name) {
  const path = fileURLToPath(new URL(`../../../shared/data/${name}`, import.meta.url));
  return existsSync(path) ? path : null;
}
