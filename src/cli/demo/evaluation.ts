import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Rungs } from "../../api/rungs.js";
import { buildBoard } from "../../features/board/board.js";
import { resultFrom } from "../../features/board/ledger/from-report.js";
import { TranscriptShelf } from "../../features/board/transcripts.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { parsePolicy } from "../../policy/load.js";
import { AGENT, policyText } from "./policy.js";
import { complaintOf, modelCalls, rightCalls, type Ticket, type TicketKind, ticketFor } from "./tickets.js";

const TASKS: TicketKind[] = [
  "refund",
  "one_item",
  "return",
  "lost",
  "late",
  "cancel",
  "cancel_shipped",
  "moved",
  "moved_to_flat",
];
const TRIALS = 8;

/** Tries the scripted model on a small suite, and records the board's verdicts as `rungs board --record` does. */
export async function recordEvaluation(evaluator: Rungs, now: number): Promise<void> {
  const text = policyText();
  const policy = { text, file: "rungs.yaml", policy: parsePolicy(text) };
  const rows = TASKS.flatMap((kind) =>
    Array.from({ length: TRIALS }, (_, index) => JSON.stringify(trialOf(ticketFor(index + 1, kind), index + 1))),
  );
  const folder = await mkdtemp(join(tmpdir(), "rungs-demo-"));
  try {
    const file = join(folder, "scripted-trials.jsonl");
    await writeFile(file, rows.join("\n"));
    const shelf = new TranscriptShelf();
    const board = await buildBoard([file], { policy, queueSize: 4, now, shelf });
    const recording = { version: DEFAULT_VERSION, policy, rubric: [], transcripts: shelf.kept, warnings: [] };
    await evaluator.recordBoardResult(resultFrom(board, recording));
  } finally {
    await rm(folder, { recursive: true });
  }
}

function trialOf(ticket: Ticket, trial: number): object {
  const [calls, expected] = [modelCalls(ticket.kind, ticket.order, false), rightCalls(ticket)];
  const good = isDeepStrictEqual(calls, expected);
  const context = { order_total: ticket.order.total };
  const steps = [{ role: "user", text: ticket.message }, ...calls.map((call) => ({ ...call, context }))];
  const note = good ? "" : complaintOf(ticket);
  return { agent: AGENT, model: "scripted", task: ticket.kind, trial, outcome: good, note, steps, expected };
}
