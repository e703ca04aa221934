import type { Command } from "commander";

export function calibrate(_program: Command): void {}
