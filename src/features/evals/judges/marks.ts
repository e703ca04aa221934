import * as z from "zod";
import type { Json } from "../../../api/common.js";
import type { Dial, JudgeDefinition } from "../../../api/eval-definitions.js";
import type { ItemScore } from "../../../api/evals.js";
import { clip } from "./clip.js";
import type { Fault } from "./failures.js";
import { keyAt } from "./prompt.js";

const REASON_LENGTH = 500;

/** One judge's score on one dial. */
export interface Mark {
  dial: string;
  value: number;
  reason: string | null;
}

/** What one judge made of one item. */
export type Opinion = { marks: Mark[] } | Fault;

const rated = z.object({ reason: z.string(), score: z.int().min(1) });
const traced = z.object({ claims: z.array(z.object({ claim: z.string(), supported: z.boolean() })) });

export function isBlank(value: Json | undefined): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === undefined || value === null || (typeof value === "object" && Object.values(value).every(isBlank));
}

function markOf(dial: Dial, reply: Json | undefined, text: Json): Mark | null {
  const mark = (value: number, reason: string) => ({
    dial: dial.name,
    value,
    reason: clip(reason, REASON_LENGTH) || null,
  });
  if (dial.kind === "rubric") {
    const { data } = rated.safeParse(reply);
    return data && data.score <= dial.scale ? mark(data.score, data.reason) : null;
  }
  const claims = traced.safeParse(reply).data?.claims;
  if (!claims) return null;
  // Saying nothing must not be the safest way to pass.
  if (claims.length === 0 || isBlank(text)) return mark(0, "The item makes no claim.");
  const unsupported = claims.filter(({ supported }) => !supported).map(({ claim }) => claim);
  const supported = claims.length - unsupported.length;
  const rest = unsupported.length > 0 ? ` Not supported: ${unsupported.join("; ")}` : "";
  return mark(supported / claims.length, `Claims supported: ${supported} of ${claims.length}.${rest}`);
}

/** `dials` are in the order in which they were asked. One fault voids the whole reply. */
export function opinionOf(reply: Json, dials: readonly Dial[], text: Json): Opinion {
  if (!reply || typeof reply !== "object" || Array.isArray(reply) || Object.keys(reply).length !== dials.length) {
    return { fault: "malformed", message: "The answer does not have exactly the dials that were asked." };
  }
  const marks: Mark[] = [];
  for (const [place, dial] of dials.entries()) {
    const mark = markOf(dial, reply[keyAt(place)], text);
    if (!mark) return { fault: "malformed", message: `The answer has no valid score for "${dial.name}".` };
    marks.push(mark);
  }
  return { marks };
}

export function unscored(dial: Dial, reason: string, judges: ItemScore["judges"] = []): ItemScore {
  return { name: dial.name, value: null, passed: null, disputed: false, reason: clip(reason, REASON_LENGTH), judges };
}

export function panelScore(dial: Dial, heard: readonly { judge: JudgeDefinition; opinion: Opinion }[]): ItemScore {
  const given = heard.flatMap(({ judge, opinion }) =>
    "marks" in opinion ? opinion.marks.filter((mark) => mark.dial === dial.name).map((mark) => ({ judge, mark })) : [],
  );
  const judges = given.map(({ judge, mark }) => ({ judge: judge.name, value: mark.value, reason: mark.reason }));
  if (new Set(given.map(({ judge }) => judge.family)).size < 2) {
    const faults = heard.flatMap(({ judge, opinion }) =>
      "fault" in opinion ? ` ${judge.name}: ${opinion.message}` : [],
    );
    return unscored(dial, `Fewer than two model families answered.${faults.join("")}`, judges);
  }
  // Three judges who each give 0.7 would otherwise average just under it.
  const value = Number((judges.reduce((sum, judge) => sum + judge.value, 0) / judges.length).toPrecision(14));
  const lowest = judges.reduce((low, judge) => (judge.value < low.value ? judge : low));
  return {
    name: dial.name,
    value,
    passed: value >= dial.pass,
    disputed: lowest.value < dial.pass && judges.some((judge) => judge.value >= dial.pass),
    reason: lowest.reason,
    judges,
  };
}
