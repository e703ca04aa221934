import type { Scorecard, ScorecardWarning } from "../../api/scorecard.js";
import { share } from "../../api/scorecard-words.js";
import { count, number } from "../../policy/wording.js";
import { REWORK_DAYS } from "./record.js";
import type { Tally } from "./tally.js";

const UNTIMED = {
  ledger: "Judging a run is work too: record it as an assessment touch.",
  table: "Give the active minutes of each run that a person touched or judged.",
};

/** The ways in which these runs could be made to look more autonomous than they were. */
export function warningsOf(tally: Tally, source: Scorecard["source"], priced: boolean): ScorecardWarning[] {
  const { runs, signs, verdicts } = tally;
  const warnings: ScorecardWarning[] = [];
  const warn = (code: ScorecardWarning["code"], some: number, message: (which: string) => string): void => {
    if (some > 0) warnings.push({ code, runs: some, message: message(`${number(some)} of ${count(runs, "run")}`) });
  };

  const flattered = (verdicts.accepted - signs.taken_over_accepted) / (runs - signs.taken_over);
  const without =
    flattered > verdicts.accepted / runs ? ` Without them the result would read ${share(flattered)}.` : "";
  warn(
    "people_left_out",
    signs.taken_over,
    (which) => `People took over or did the work in ${which}, which stay in every denominator.${without}`,
  );
  warn(
    "people_left_out",
    runs - tally.touches_known,
    (which) => `Touches are not recorded for ${which}. Touches per run leaves them out, and no TCR accepts them.`,
  );
  warn(
    "people_left_out",
    signs.untimed,
    (which) =>
      `Some human work on ${which} has no minutes, so verification and cost are understated. ${UNTIMED[source]}`,
  );
  warn(
    "people_left_out",
    priced || tally.cost === null ? 0 : tally.timed_runs,
    (which) => `People's minutes on ${which} are not in the cost, since no hourly rate was given.`,
  );

  const ahead = signs.on_silence > 0 ? `, and ${number(signs.on_silence)} went ahead because nobody objected` : "";
  const hopeful = share((verdicts.accepted + verdicts.unjudged) / runs);
  warn(
    "silence",
    verdicts.unjudged,
    (which) =>
      `Nobody judged the result of ${which}${ahead}. Counting silence as acceptance would make the result ${hopeful}.`,
  );
  warn(
    "rework",
    signs.reworked,
    (which) => `Within ${REWORK_DAYS} days, ${which} had to be reworked or lost a good outcome.`,
  );
  warn(
    "own_claim",
    signs.claimed,
    (which) => `In ${which} the agent's own claim is the only sign of success. That is not acceptance.`,
  );
  return warnings;
}
