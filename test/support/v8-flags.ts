/**
 * For processes that run much code a little. By default V8 spends a fifth of their time optimising functions that will
 * not run again, and on collecting a heap that starts small.
 */
export const V8_FLAGS = ["--interrupt-budget=1000000", "--min-semi-space-size=32", "--max-semi-space-size=32"];
