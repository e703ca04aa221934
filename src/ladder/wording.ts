import type { Receipt, Standing } from "../api/standings.js";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(rate: number): string {
  return `${Number((rate * 100).toFixed(2))}%`;
}

/** What happens next to a standing, in a sentence. */
export function describeStanding({ next, demotion, attempt }: Pick<Standing, "next" | "demotion" | "attempt">): string {
  const down = demotion && describeRisk(demotion);
  const sentence = [next ? describeClimb(next, attempt.unjudged) : "At its ceiling", down].filter(Boolean).join("; ");
  return `${sentence}.`;
}

function describeRisk({ detection, bad_in_a_row }: NonNullable<Standing["demotion"]>): string {
  return detection.total === null
    ? "not audited, so only incidents would demote"
    : `${bad_in_a_row} bad in a row would demote`;
}

function describeClimb(next: NonNullable<Standing["next"]>, unjudged: number): string {
  if (next.ready) return `Ready to sign for ${next.rung}`;
  const days = next.days_needed === null ? "" : `, about ${counted(Math.max(1, Math.round(next.days_needed)), "day")}`;
  const others = next.blockers.filter(({ code }) => ["evals", "scores", "known_failures"].includes(code));
  const evals = others.map(({ message }) => message).join("; ");
  if (evals && next.blockers.length === others.length) return `Enough reviews for ${next.rung}, but ${evals}`;
  const also = evals ? `; ${evals}` : "";
  if (next.reviews_needed > 0) {
    const waiting = unjudged > 0 ? ` (${unjudged} waiting to be judged)` : "";
    return `${counted(next.reviews_needed, "more clean review")}${waiting} to ${next.rung}${days}${also}`;
  }
  const cyclesLeft = next.cycles_needed - next.cycles;
  const wait = cyclesLeft > 0 ? `${counted(cyclesLeft, "more cycle")} must end` : "their runs must end and settle";
  return `Enough reviews for ${next.rung}, but ${wait}${days}${also}`;
}

export function describeReceipt(receipt: Omit<Receipt, "summary">): string {
  const move = receipt.from === null ? `Opened at ${receipt.to}` : `${receipt.from} → ${receipt.to}`;
  return `${move}: ${describeCause(receipt)}.`;
}

const SPANS = { cycle: "one cycle", labels: "one day", versions: "one day, over the unregistered versions" };

export function describeCause({ cause, evidence, by }: Omit<Receipt, "summary">): string {
  switch (evidence?.kind) {
    case "test": {
      const read = `${evidence.good} good of ${evidence.good + evidence.bad + evidence.unjudged} units`;
      const board = evidence.board_result ? ` with board result ${evidence.board_result}` : "";
      const raised = evidence.false_pass === undefined ? "" : " (raised for judges' false passes)";
      return `${read} passed the bar of ${percent(evidence.success)}${raised}${board}, ${by === null ? "automatically" : `signed by ${by}`}`;
    }
    case "cusum":
      return `${evidence.bad} bad of ${evidence.good + evidence.bad} judged units, a decline from the bar of ${percent(evidence.success)}`;
    case "incidents":
      return `${counted(evidence.incidents, "incident")} in ${evidence.units} units of ${SPANS[evidence.pooled ?? "cycle"]}`;
    case "coverage":
      return `only ${evidence.judged} of the last ${evidence.due} audits that fell due were judged`;
    case "scores":
      return `cycle ${evidence.cycle} missed the threshold for ${evidence.missed.join(", ")}`;
    case "critical":
      return `a critical outcome on ${evidence.decision}`;
    case "other_version":
      return `it is not registered, and version ${evidence.version} was demoted`;
    case "challenge": {
      const { incumbent, margin, wins, losses, both_good, both_bad, unjudged } = evidence;
      const pairs = counted(wins + losses + both_good + both_bad + unjudged, "blind pair");
      return `it came within ${percent(margin)} of version ${incumbent} on ${pairs} (${wins} won, ${losses + unjudged} lost), ${by === null ? "automatically" : `signed by ${by}`}`;
    }
  }
  if (cause === "challenge") return `${by} opened a challenge, which it runs in shadow`;
  if (cause === "start") return "granted by the policy's `start`";
  if (cause === "new_version") return "granted to a new version, from the earlier ones";
  if (cause === "ceiling") return "the policy's ceiling was lowered";
  return cause === "grant" ? `granted by ${by}, without evidence` : `ordered by ${by}`;
}
