import { X } from "lucide-react";
import type { ReactElement } from "react";
import { SCORECARD_GROUPS, type ScorecardQuery } from "../../../src/api/scorecard.js";
import { api, serverNow } from "../../data/http.js";
import { type Place, setQuery, usePlace } from "../../data/places.js";
import { useRead } from "../../data/reads.js";
import { Button } from "../../ui/button.js";
import { Choice } from "../../ui/filters.js";
import { Text } from "../../ui/text.js";
import { capital } from "../../words/figures.js";

export const DAY_MS = 86_400_000;
const DEFAULT_DAYS = 30;
const PERIODS: [string, string][] = [
  ["7", "Last 7 days"],
  ["90", "Last 90 days"],
  ["all", "All time"],
];
/** Set by following a group's link. */
const LINKED = ["action", "version", "since", "until", "setup_runs"];

export function queryAt({
  agent,
  action,
  version,
  since,
  until,
  period,
  group,
  ...prices
}: Place["query"]): ScorecardQuery {
  const today = Math.floor(serverNow() / DAY_MS) * DAY_MS;
  const days = PERIODS.some(([value]) => value === period) ? Number(period) : DEFAULT_DAYS;
  const start = period === "all" ? undefined : dayOf(today - (days - 1) * DAY_MS);
  const price = (text?: string): number | undefined => (text === undefined ? undefined : Number(text));
  return {
    ...{ agent, action, version, since: since ?? start, until },
    group_by: SCORECARD_GROUPS.filter((each) => group?.split(",").includes(each)),
    hourly_rate: price(prices.hourly_rate),
    setup_cost: price(prices.setup_cost),
    setup_runs: price(prices.setup_cost && prices.setup_runs),
  };
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function Filters(): ReactElement {
  const { query } = usePlace();
  const agents = useRead(["agents"], async () => (await api.getOverview()).agents, "never").data ?? [];
  const groups = ["agent", "agent,action", "agent,version", "day", "week", "month"];
  return (
    <div className="filters">
      {(agents.length > 1 || query.agent) && (
        <Choice name="agent" all="Every agent" options={agents.map((each) => [each, each])} />
      )}
      {!query.since && <Choice name="period" all={`Last ${DEFAULT_DAYS} days`} options={PERIODS} />}
      <Choice name="group" all="Not grouped" options={groups.map((each) => [each, `By ${each.split(",").at(-1)}`])} />
      <Price name="hourly_rate" label="Hourly rate" />
      <Price name="setup_cost" label="Set-up cost" />
      {LINKED.filter((name) => query[name] !== undefined).map((name) => (
        <Button key={name} title="Remove this filter" onClick={() => setQuery({ [name]: undefined })}>
          <Text>{`${capital(name).replace("_", " ")}: ${query[name]}`}</Text> <X />
        </Button>
      ))}
    </div>
  );
}

/** It applies once it has been typed whole, since each change reads the runs again. */
function Price({ name, label }: { name: string; label: string }): ReactElement {
  const value = usePlace().query[name] ?? "";
  const apply = (input: HTMLInputElement): void => {
    if (input.reportValidity() && input.value !== value) setQuery({ [name]: input.value || undefined });
  };
  return (
    <label className="check muted price">
      {label}
      <input
        key={value}
        type="number"
        min="0"
        step="any"
        defaultValue={value}
        onBlur={({ currentTarget }) => apply(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && apply(currentTarget)}
      />
    </label>
  );
}
