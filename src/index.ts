export type * from "./api/embedded.js";
export { open } from "./app/open.js";
export * from "./client.js";
