import type { ReactElement } from "react";
import type { Stop, StopInput } from "../../../src/api/administration.js";
import type { Standing } from "../../../src/api/standings.js";
import { api } from "../../data/http.js";
import { useIdentity, useMay } from "../../data/identity.js";
import { useRead } from "../../data/reads.js";
import { Ask } from "../../ui/dialog.js";
import { ReasonField, textOf } from "../../ui/form.js";
import { Notice } from "../../ui/notice.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";
import { toast } from "../../ui/toasts.js";
import { capital } from "../../words/figures.js";

function scopeOf({ agent, action }: Pick<Stop, "agent" | "action"> | StopInput): string {
  if (action) return `${action} of ${agent ?? "every agent"}`;
  return agent ?? "every agent";
}

function StopButton({ label, look, scope }: { label: string; look?: "quiet"; scope: StopInput }): ReactElement | null {
  if (!useMay("stop or demote")) return null;
  const act = async (fields: FormData): Promise<void> => {
    await api.stop({ ...scope, reason: textOf(fields, "reason") });
    toast(`Stopped ${scopeOf(scope)}.`);
  };
  return (
    <Ask label={label} look={look} danger title={`Stop ${scopeOf(scope)}`} confirm="Stop" act={act}>
      <p className="muted">Every call is denied from now on, even an approved one, until an admin resumes it.</p>
      <ReasonField hint="The agent is told it." />
    </Ask>
  );
}

export function StopAction({
  standing: { agent, action, stopped, retired },
  look,
}: {
  standing: Standing;
  look?: "quiet";
}): ReactElement | null {
  return stopped || retired ? null : <StopButton label="Stop" look={look} scope={{ agent, action }} />;
}

export function StopAll({ agent: chosen }: { agent: string | undefined }): ReactElement | null {
  const { agents } = useIdentity();
  const agent = chosen ?? (agents?.length === 1 ? agents[0] : undefined);
  if (agents && !agent) return null;
  return <StopButton label={agent ? "Stop this agent" : "Stop all agents"} scope={{ agent }} />;
}

/** With `on`, only the stops that bind that action. */
export function StopsInForce({ on }: { on?: { agent: string; action: string | null } }): ReactElement[] {
  const mayResume = useMay("administer");
  const stops = useRead(["stops"], api.listStops).data?.items ?? [];
  return stops
    .filter(({ agent, action }) => !on || ((agent ?? on.agent) === on.agent && (action ?? on.action) === on.action))
    .map((stop) => (
      <Notice key={JSON.stringify([stop.agent, stop.action])} tone="bad" action={mayResume && <Resume stop={stop} />}>
        <strong>
          <Text>{`${stop.agent || stop.action ? scopeOf(stop) : capital(scopeOf(stop))} is stopped.`}</Text>
        </strong>{" "}
        <Text>{stop.by}</Text>, <Ago time={stop.time} />
        {stop.reason && <Text lines>{`: ${stop.reason}`}</Text>}
      </Notice>
    ));
}

function Resume({ stop }: { stop: Stop }): ReactElement {
  const act = async (fields: FormData): Promise<void> => {
    await api.resume({
      agent: stop.agent ?? undefined,
      action: stop.action ?? undefined,
      reason: textOf(fields, "reason"),
    });
    toast(`Resumed ${scopeOf(stop)}.`);
  };
  return (
    <Ask label="Resume" title={`Resume ${scopeOf(stop)}`} act={act}>
      <ReasonField optional />
    </Ask>
  );
}
