import type { AgentVersion } from "../../api/standings.js";
import { table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { time } from "../terminal/words.js";

export function versionsView(versions: AgentVersion[]): Text[] {
  if (versions.length === 0) return ["No version has been registered or used."];
  return table(
    ["AGENT", "VERSION", "STATE", "LAST USED"],
    versions.map(({ agent, version, registered, retired, last_used_at }) => ({
      cells: [
        agent,
        version,
        retired ? toned("red", "retired") : registered ? "registered" : toned("yellow", "unregistered"),
        last_used_at === null ? "never" : time(last_used_at),
      ],
    })),
  );
}
