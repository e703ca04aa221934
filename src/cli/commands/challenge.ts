import type { Command } from "commander";

export function challenge(_program: Command): void {}
