import type { ReactElement, ReactNode } from "react";
import { type Basis, RUNGS, type Rung } from "../../src/api/common.js";
import { capital } from "../words/figures.js";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

export function Badge({
  tone = "plain",
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}): ReactElement {
  return (
    <span className={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

export function Labelled({ as: [label, tone] }: { as: readonly [label: string, tone: Tone] }): ReactElement {
  return <Badge tone={tone}>{label}</Badge>;
}

function RungMark({ rung }: { rung: Rung }): ReactElement {
  return (
    <svg className={`rung-mark ${rung}`} viewBox="0 0 18 14" aria-hidden="true">
      {RUNGS.map((each, at) => (
        <rect
          key={each}
          className={at > RUNGS.indexOf(rung) ? "above" : ""}
          x={at * 5}
          y={9 - at * 3}
          width="3"
          height={5 + at * 3}
          rx="1"
        />
      ))}
    </svg>
  );
}

const BASIS = { earned: "Earned on evidence", granted: "Given by the policy or a person, without evidence" };

export function RungLabel({ rung, basis }: { rung: Rung; basis?: Basis | null }): ReactElement {
  return (
    <span className="rung">
      <RungMark rung={rung} />
      {capital(rung)}{" "}
      {basis && (
        <span className={`basis ${basis}`} title={BASIS[basis]}>
          {basis}
        </span>
      )}
    </span>
  );
}

export function Unprotected(): ReactElement {
  return (
    <Badge tone="warn" title="Observe mode: calls are recorded, and all of them run">
      Observed, unprotected
    </Badge>
  );
}

export function Meter({ share, label, tone = "accent" }: { share: number; label: string; tone?: Tone }): ReactElement {
  return (
    <span className={`meter ${tone}`} role="img" aria-label={label} title={label}>
      <span style={{ width: `${Math.min(1, share) * 100}%` }} />
    </span>
  );
}
