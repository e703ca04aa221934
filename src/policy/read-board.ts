import type { Policy } from "./policy.js";
import { type Layout, layout } from "./schema.js";
import { Section } from "./section.js";

export function readBoard(file: Section<Layout["file"]>): Pick<Policy, "board"> {
  const entry = file.entry("board");
  if (!entry) return {};
  const board = new Section(layout().board, entry, "board", file.problems);
  const drawn = board.entry("holdout");
  const holdout = drawn && new Section(layout().holdout, drawn, "holdout", file.problems);
  return {
    board: {
      holdout: holdout
        ? { share: holdout.get("share"), period_ms: holdout.get("period"), keep: holdout.get("keep") }
        : null,
      signed_evaluator: board.get("signed_evaluator"),
    },
  };
}
