import { RungsError } from "../../api/errors.js";
import type { Scorecard, ScorecardGroup, ScorecardGrouping, ScorecardQuery } from "../../api/scorecard.js";
import { cycleStart, dayOf } from "../../ladder/cycles.js";
import { joinKey } from "../../ledger/events.js";
import { count, number } from "../../policy/wording.js";
import { figuresOf, type Terms } from "./figures.js";
import { PERIODS, type Span, spanOf } from "./query.js";
import { plus, type RunRecord } from "./record.js";
import { Tally } from "./tally.js";

const MAX_GROUPS = 1000;
const CRITERIA = { counted: 1000, shown: 20 };

type Label = Pick<ScorecardGroup, "agent" | "action" | "version" | "period">;
type Origin = Pick<RunRecord, "agent" | "version" | "began_at">;

/** Takes runs one at a time, in any order, and keeps none of them. */
export class Accumulator {
  readonly #query: ScorecardQuery;
  readonly #span: Span;
  readonly #by: ReadonlySet<ScorecardGrouping>;
  readonly #period: ScorecardGrouping | undefined;
  readonly #overall = new Tally();
  readonly #groups = new Map<string, { label: Label; tally: Tally }>();
  readonly #criteria = new Map<string, Scorecard["criteria"][number]>();

  constructor(query: ScorecardQuery) {
    this.#query = query;
    this.#span = spanOf(query);
    this.#by = new Set(query.group_by);
    this.#period = PERIODS.find((each) => this.#by.has(each));
  }

  add(run: RunRecord): void {
    const { action } = this.#query;
    const deeds = action === undefined ? run.deeds : run.deeds.filter((each) => each.action === action);
    if (!this.#covers(run) || (action !== undefined && deeds.length === 0)) return;
    this.#overall.add(run, deeds);
    this.#noteCriterion(run);
    if (this.#by.has("action") && deeds.length > 0)
      for (const each of deeds) this.#group(run, each.action)?.add(run, [each]);
    else this.#group(run, null)?.add(run, deeds);
  }

  /** What judges cost for a batch of one action's calls, and not for one run. Null if they have no price. */
  addJudging(batch: Origin & { action: string; cost: number | null }): void {
    if (!this.#covers(batch) || (this.#query.action ?? batch.action) !== batch.action) return;
    for (const tally of [this.#overall, this.#group(batch, batch.action)]) {
      if (!tally) continue;
      tally.judge_cost = plus(tally.judge_cost, batch.cost);
      tally.unpriced_judging ||= batch.cost === null;
    }
  }

  finish(source: Scorecard["source"], allowances: Terms["allowances"], records_recovery = true): Scorecard {
    const query = this.#query;
    const { hourly_rate, setup_cost, setup_runs = 1 } = query;
    const sharing = Math.max(setup_runs, this.#overall.runs);
    const termsFor = (action: string | null | undefined): Terms => ({
      source,
      hourly_rate,
      records_recovery,
      setup_per_run: setup_cost === undefined ? null : setup_cost / sharing,
      allowances: (agent) => allowances(agent).filter((each) => action === undefined || each.action === action),
    });
    const groups = [...this.#groups]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([, { label, tally }]) => ({
        ...label,
        ...figuresOf(tally, termsFor(this.#by.has("action") ? label.action : query.action)),
      }));
    return {
      source,
      query,
      criteria: [...this.#criteria.values()].sort((one, other) => other.runs - one.runs).slice(0, CRITERIA.shown),
      setup_rule:
        setup_cost === undefined
          ? null
          : `The set-up cost of ${number(setup_cost)} is shared equally among ${count(sharing, "run")}, accepted or not.`,
      overall: figuresOf(this.#overall, termsFor(query.action)),
      groups,
    };
  }

  #covers({ agent, version, began_at }: Origin): boolean {
    const { since, until } = this.#span;
    const inSpan = began_at === null || (began_at >= since && began_at < until);
    return inSpan && (this.#query.agent ?? agent) === agent && (this.#query.version ?? version) === version;
  }

  #group({ agent, version, began_at }: Origin, action: string | null): Tally | undefined {
    if (this.#by.size === 0) return undefined;
    const label: Label = {};
    if (this.#by.has("agent")) label.agent = agent;
    if (this.#by.has("action")) label.action = action;
    if (this.#by.has("version")) label.version = version;
    if (this.#period && began_at !== null) label.period = periodOf(this.#period, began_at);
    const key = joinKey(...Object.values(label).map((part) => part ?? ""));
    const group = this.#groups.get(key) ?? { label, tally: new Tally() };
    if (this.#groups.set(key, group).size <= MAX_GROUPS) return group.tally;
    throw new RungsError("too_large", `That makes over ${number(MAX_GROUPS)} groups. Filter, or group by less.`);
  }

  #noteCriterion({ agent, criterion }: RunRecord): void {
    if (criterion === null) return;
    const key = joinKey(agent, criterion);
    const known = this.#criteria.get(key);
    if (known) known.runs++;
    else if (this.#criteria.size < CRITERIA.counted) this.#criteria.set(key, { agent, text: criterion, runs: 1 });
  }
}

function periodOf(period: ScorecardGrouping, time: number): string {
  return period === "month" ? dayOf(time).slice(0, 7) : dayOf(period === "week" ? cycleStart("week", time) : time);
}
