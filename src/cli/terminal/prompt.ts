import { createInterface } from "node:readline";
import { escapeUnsafe } from "../../api/unseen.js";

export interface Prompt {
  /** True when a person is typing, false when the answers are piped in. */
  typed: boolean;
  /** The next line, or null once input has ended. A person starts with `draft` already typed. */
  ask(question: string, draft?: string): Promise<string | null>;
  close(): void;
}

export function openPrompt(): Prompt {
  const typed = process.stdin.isTTY === true;
  const terminal = typed && process.stdout.isTTY === true;
  const reader = createInterface({ input: process.stdin, output: process.stdout, terminal });
  // The iterator keeps piped lines that arrive before their question; `question` would lose them.
  const lines = reader[Symbol.asyncIterator]();
  let closed = false;
  reader.once("close", () => {
    closed = true;
  });
  return {
    typed,
    async ask(question, draft = "") {
      if (terminal && !closed) {
        reader.setPrompt(question);
        reader.prompt();
        reader.write(escapeUnsafe(draft));
      } else {
        process.stdout.write(question);
      }
      const { done, value } = await lines.next();
      if (done || !typed) process.stdout.write("\n");
      return done ? null : value.trim();
    },
    close: () => reader.close(),
  };
}
