import { BOARD_RECORDED, TRACE_REVIEWED } from "../../../ladder/evals/events.js";
import { samePerson } from "../../../policy/quorum.js";
import { fold, type StoreModule } from "../../../store/module.js";
import { TRACE_FLAGGED } from "./events.js";
import { FAILURE_FOLDS } from "./failure-folds.js";
import { BOARD_MIGRATIONS, FAILURES, FILES, fileKey, RESULTS, TRACES } from "./tables.js";

export const boardModule: StoreModule = {
  migrations: BOARD_MIGRATIONS,
  projections: [RESULTS, FILES, TRACES, FAILURES],
  folds: [
    fold(BOARD_RECORDED, async (rows, { seq, time, facts }) => {
      const actions = facts.actions.map(({ action, figures, verdict }) => ({ action, figures, verdict }));
      rows.put(RESULTS, { ...facts, actions, seq, time, traces: 0 });
      const { agent, system, result, version, equipment, evaluator } = facts;
      for (const file of facts.files) {
        const fresh = { ...file, agent, system, result, version, equipment, seq, time, evaluators: [] };
        const row = (await rows.get(FILES, fileKey(fresh))) ?? fresh;
        rows.put(FILES, { ...row, evaluators: [...new Set([...row.evaluators, evaluator])] });
      }
    }),
    fold(TRACE_FLAGGED, (rows, { seq, time, facts }) => {
      rows.put(TRACES, { ...facts, seq, time, reviews: [], contents: [seq] });
      return rows.update(RESULTS, facts.result, (row) => ({ ...row, traces: row.traces + 1 }));
    }),
    fold(TRACE_REVIEWED, (rows, { seq, time, facts: { trace, by, good } }) =>
      rows.update(TRACES, trace, (row) => ({
        ...row,
        reviews: [...row.reviews.filter((each) => !samePerson(each.by, by)), { by, time, good, seq }],
        contents: [...row.contents, seq],
      })),
    ),
    ...FAILURE_FOLDS,
  ],
};
