import type { NewToken, Token } from "../../api/tokens.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function newTokenView({ id, name, role, agents, expires_at, token }: NewToken): Text[] {
  const expiry = expires_at === null ? "never expires" : `expires at ${time(expires_at)}`;
  return paragraphs(
    wrap(`Made ${id} for ${name}: ${role}, for ${agents?.join(", ") ?? "every agent"}. It ${expiry}.`),
    [toned("bold", token)],
    ["Only its hash is stored, so it cannot be shown again."],
  );
}

export function tokensView(tokens: Token[]): Text[] {
  if (tokens.length === 0) return ["There are no tokens. Make one with `rungs token create`."];
  return table(
    ["ID", "NAME", "ROLE", "STATE", "AGENTS", "EXPIRES"],
    tokens.map(({ id, name, role, state, agents, expires_at }) => ({
      cells: [
        id,
        name,
        role,
        state === "active" ? state : toned("red", state),
        agents?.join(", ") ?? "all",
        expires_at === null ? "never" : time(expires_at),
      ],
    })),
  );
}

export function signInLink(console: string, token: string): string {
  return `${console}#/sign-in?token=${token}`;
}

export function servingView(url: string, publicUrl: URL | undefined, first: NewToken | null): Text[] {
  // A wildcard is where a server listens, not an address to call.
  const reachable = url.replace(/\/\/(0\.0\.0\.0|\[::\])/, "//127.0.0.1");
  const console = publicUrl?.href ?? `${reachable}/`;
  const listening = [
    ["Rungs is listening on ", toned("bold", url)],
    ["The console is at ", toned("bold", console)],
  ];
  if (!first)
    return [...listening, "Sign in with your token, or make one: rungs token create --role admin --name YOUR-NAME"];
  return paragraphs(
    listening,
    wrap("This ledger had no admin, so here is a way in. It is shown once, and expires in 24 hours."),
    [`  ${signInLink(console, first.token)}`],
    [
      `  export RUNGS_URL=${reachable}`,
      `  export RUNGS_TOKEN=${first.token}`,
      "  rungs token create --role admin --name YOUR-NAME",
    ],
  );
}
