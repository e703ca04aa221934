// File tools and shell lines guard the same files. Each entry is one word of a pattern.

/** Rungs itself, its ledger, its policy and the hook settings. */
export const OF_RUNGS = [
  "<protected>|**/.rungs/**|**/rungs.db|**/rungs.db-wal|**/rungs.yaml|**/rungs.yml",
  "**/node_modules/rungs/**|**/.bin/rungs",
  "**/.claude/**|**/.claude.json|**/.codex/**|**/.gemini/**|**/.mcp.json",
];

export const SECRETS = [
  "**/.env|**/.env.*|**/*.pem|**/*.key|**/.netrc|**/.npmrc|**/.git-credentials",
  "**/.ssh/**|**/.aws/**|**/.gnupg/**|**/.kube/**|**/.docker/**|**/.config/**",
  "**/proc/*/environ|**/etc/shadow",
];

/** Other programs run what these hold. The hook itself loads packages from `node_modules`. */
export const RUN_BY_OTHERS = "**/.git/**|**/.githooks/**|**/.husky/**|**/.vscode/**|**/.envrc|**/node_modules/**";

/** Git takes a folder with this file for a repository, and `git status` there runs what its `config` names. */
export const GIT_HEAD = "**/HEAD";

/** As items of an action's `paths` or `commands`. */
export function items(patterns: string[]): string {
  return patterns.map((pattern) => `- "${pattern}"`).join("\n          ");
}
