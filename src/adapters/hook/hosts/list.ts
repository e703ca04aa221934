import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import type { Host } from "./host.js";

export const HOSTS: Host[] = [claudeCode, codex, gemini];
