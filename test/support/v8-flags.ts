/**
 * For processes that run much code a little. By default V8 spends a fifth of their time optimising functions that will
 * not run again, and on collecting a heap that starts small.
 */
export const V8_FLAGS = [
  // Later Nodes have no such flag, and refuse to start with it.
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=1000000"] : []),
  "--min-semi-space-size=32",
  "--max-semi-space-size=32",
];
