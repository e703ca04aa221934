/** A coding agent's own tools, by what they do. */
export interface HostTools {
  shell: string[];
  read: string[];
  search: string[];
  edit: string[];
  /** They touch nothing but the conversation. What a subagent does is put to the gate call by call. */
  session: string[];
  web_search: string[];
  web_fetch: string[];
  mcp: string[];
}

export const HOSTS = {
  "claude-code": {
    shell: ["Bash"],
    read: ["Read", "NotebookRead"],
    search: ["Glob", "Grep", "LS", "LSP"],
    edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
    session: ["Agent", "Task*", "Todo*", "AskUserQuestion", "EnterPlanMode", "BashOutput", "ToolSearch"],
    web_search: ["WebSearch"],
    web_fetch: ["WebFetch"],
    mcp: ["mcp__*"],
  },
  codex: {
    shell: ["Bash", "shell", "shell_command", "local_shell", "exec_command"],
    read: ["read_file", "view_image"],
    search: ["list_dir", "grep_files"],
    edit: ["apply_patch"],
    session: ["update_plan", "request_user_input"],
    web_search: ["web_search"],
    web_fetch: [],
    mcp: ["mcp__*"],
  },
  gemini: {
    shell: ["run_shell_command"],
    read: ["read_file", "read_many_files"],
    search: ["glob", "grep_search", "search_file_content", "list_directory"],
    edit: ["write_file", "replace"],
    session: ["write_todos", "ask_user"],
    web_search: ["google_web_search"],
    web_fetch: ["web_fetch"],
    mcp: ["mcp_*"],
  },
} satisfies Record<string, HostTools>;

export type Host = keyof typeof HOSTS;
