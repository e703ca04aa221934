// The `node:sqlite` API. This is the only file that imports it, so the built-in module can take its place.
export { DatabaseSync } from "@photostructure/sqlite";
