import type { JudgeDefinition } from "../../../api/eval-definitions.js";
import type { DegradedJudge, JudgeFault } from "../../../api/evals.js";
import type { Opinion } from "./marks.js";

/** Counts, for each judge, the items put to it and why it failed on some. */
export function openTally(judges: readonly JudgeDefinition[]) {
  const records = new Map(
    judges.map(({ name }) => [name, { asked: 0, faults: new Map<JudgeFault, { times: number; message: string }>() }]),
  );
  const failing = () =>
    [...records].flatMap(([judge, { asked, faults }]) => {
      const [commonest] = [...faults].sort(([, one], [, other]) => other.times - one.times);
      const failed = [...faults.values()].reduce((sum, { times }) => sum + times, 0);
      return commonest ? [{ judge, asked, failed, cause: commonest[0], message: commonest[1].message }] : [];
    });
  return {
    count(judge: JudgeDefinition, opinion: Opinion) {
      const record = records.get(judge.name);
      if (!record) return;
      record.asked += 1;
      if ("marks" in opinion) return;
      const times = (record.faults.get(opinion.fault)?.times ?? 0) + 1;
      record.faults.set(opinion.fault, { times, message: opinion.message });
    },
    degraded: (): DegradedJudge[] => failing().map(({ message: _, ...degraded }) => degraded),
    problems: () =>
      failing().map(
        ({ judge, asked, failed, message }) => `Judge "${judge}" failed on ${failed} of ${asked}. ${message}`,
      ),
  };
}
