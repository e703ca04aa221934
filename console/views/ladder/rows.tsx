import { type ReactElement, useState } from "react";
import type { Attention, Standing } from "../../../src/api/standings.js";
import { to } from "../../data/places.js";
import { useEvals } from "../../data/reads.js";
import { Badge, Labelled, Meter, RungLabel, type Tone, Unprotected } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Sentence, Text } from "../../ui/text.js";
import { useNow } from "../../ui/time.js";
import { count, duration, percent } from "../../words/figures.js";
import { inPlainUnits, outlook } from "../../words/ladder.js";
import { Demote, Promote } from "./orders.js";
import { StopAction } from "./stops.js";

export const ATTENTION: Record<Attention["code"], [label: string, tone: Tone]> = {
  stopped: ["Stopped", "bad"],
  demoted: ["Demoted", "bad"],
  contradicted: ["In doubt", "bad"],
  degraded: ["Degraded", "bad"],
  ready: ["Ready to sign", "good"],
  blocked: ["Blocked", "warn"],
  stale: ["Stale", "warn"],
};

const ATTENTION_AT_FIRST = 6;

function keyOf({ agent, action, version }: Standing): string {
  return JSON.stringify([agent, action, version]);
}

function Name({ standing, withAgent }: { standing: Standing; withAgent?: boolean }): ReactElement {
  const detail = [withAgent && standing.agent, standing.version !== "default" && standing.version].filter(Boolean);
  return (
    <div className="name">
      <a href={to.action(standing)}>
        <Text>{standing.action}</Text>
      </a>
      {detail.length > 0 && (
        <span className="muted">
          <Text>{detail.join(" · ")}</Text>
        </span>
      )}
    </div>
  );
}

export function SeeCycles({ of: { agent, action } }: { of: Standing }): ReactElement {
  const itsEval = useEvals().data?.find((each) => each.agent === agent && each.action === action);
  return (
    <a className="button" href={to.cycles(itsEval ? { eval: itsEval.name } : { agent })}>
      Cycles
    </a>
  );
}

export function AttentionList({ standings }: { standings: Standing[] }): ReactElement {
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : standings.length - ATTENTION_AT_FIRST;
  return (
    <>
      <ul className="card standings" aria-label="Needs attention">
        {standings.slice(0, all ? undefined : ATTENTION_AT_FIRST).map((standing) => (
          <li key={keyOf(standing)}>
            <Name standing={standing} withAgent />
            <div className="stack">
              <RungLabel {...standing} />
              {standing.mode === "observe" && <Unprotected />}
            </div>
            <div className="stack">
              {standing.attention.map(({ code, message }) => (
                <p key={code}>
                  <Labelled as={ATTENTION[code]} /> <Sentence>{inPlainUnits(message, standing.bar)}</Sentence>
                </p>
              ))}
            </div>
            <div className="buttons">
              <Promote standing={standing} />
              {standing.attention.some(({ code }) => code === "stale" || code === "blocked") &&
                standing.attention.length === 1 && (
                  <a className="button" href={to.action(standing)}>
                    See why
                  </a>
                )}
              {standing.attention.some(({ code }) => code === "degraded") && <SeeCycles of={standing} />}
              {standing.attention.some(({ code }) => code === "demoted") && (
                <a className="button" href={to.receipt(standing.receipt)}>
                  Receipt
                </a>
              )}
            </div>
          </li>
        ))}
      </ul>
      {hidden > 0 && (
        <div className="more">
          <Button onClick={() => setAll(true)}>Show {hidden} more</Button>
        </div>
      )}
    </>
  );
}

export function AgentGroups({ standings }: { standings: Standing[] }): ReactElement[] {
  const now = useNow();
  const firsts = standings.filter(({ agent }, at) => agent !== standings[at - 1]?.agent);
  return firsts.map(({ agent, mode, owner }) => (
    <div key={agent} className="card">
      <header className="card-head">
        <h3>
          <Text>{agent}</Text>
        </h3>
        {mode === "observe" ? <Unprotected /> : <Badge>Enforced</Badge>}
        {owner && (
          <span className="muted">
            <Text>{owner}</Text>
          </span>
        )}
      </header>
      <ul className="standings">
        {standings.map((each) => each.agent === agent && <Row key={keyOf(each)} standing={each} now={now} />)}
      </ul>
    </div>
  ));
}

function Row({ standing, now }: { standing: Standing; now: number }): ReactElement {
  const { next, rung, review_time, stopped, stale } = standing;
  return (
    <li>
      <Name standing={standing} />
      <div className="stack">
        <RungLabel {...standing} />
        {next && !standing.retired && (
          <Meter
            share={next.progress}
            tone={next.ready ? "good" : "accent"}
            label={`${percent(next.progress)} of the evidence for ${next.rung}`}
          />
        )}
      </div>
      <div className="stack">
        <p>
          {stopped && <Labelled as={ATTENTION.stopped} />} {stale && <Labelled as={ATTENTION.stale} />}{" "}
          {outlook(standing, now)}
        </p>
        {rung === "assisted" && review_time && (
          <p className="muted">
            A review takes {duration(review_time.median_seconds * 1000)}, going by the last{" "}
            {count(review_time.reviews, "call")}.
          </p>
        )}
      </div>
      <div className="buttons">
        <Demote standing={standing} look="quiet" />
        <StopAction standing={standing} look="quiet" />
      </div>
    </li>
  );
}
