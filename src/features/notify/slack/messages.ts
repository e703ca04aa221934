import type { Rung } from "../../../api/common.js";
import type { Decision } from "../../../api/decisions.js";
import type { Standing } from "../../../api/standings.js";
import type { Notice } from "../notice.js";
import type { SlackTarget } from "../targets.js";
import { type Block, type Button, brief, buttons, bytesSent, facts, header, sections, whole } from "./blocks.js";

/** Slack documents no limit for the blocks together, but is known to refuse them from about 13,000 characters. */
const CALL_BYTES = 7000;

export interface Message {
  /** For notifications. Slack reads it as markup, so it never holds an agent's text. */
  text: string;
  blocks: Block[];
}

interface Parts {
  title: string;
  body: Block[];
  offers?: Button[];
}

/** Without a notice, it is a test. */
export function slackMessage(target: SlackTarget, notice: Notice | null): Message {
  if (!notice)
    return { text: "A test from Rungs", blocks: [header("A test from Rungs"), ...facts({ Target: target.name })] };
  const reviewers = target.slack.reviewers.map(({ name }) => name);
  const { title, body, offers = [] } = partsOf(notice, reviewers);
  // With the hash, a button that reaches some other ledger cannot answer the event in the same place there.
  const value = JSON.stringify({ target: target.name, seq: notice.seq, hash: notice.hash });
  return { text: title, blocks: [header(title), ...body, ...buttons(offers, value)] };
}

export function privateMessage(text: string): Message {
  return { text: "A reply from Rungs", blocks: sections([brief(text)]) };
}

function partsOf(notice: Notice, reviewers: string[]): Parts {
  const who = { Agent: notice.agent, Owner: notice.owner };
  switch (notice.type) {
    case "decision.held":
      return hold(notice.data.decision, reviewers);
    case "decision.unknown": {
      const { id, action, tool, run, rollback } = notice.data.decision;
      const next = `Find out, then run: rungs settle ${id}`;
      return {
        title: "Nobody knows whether a call took effect",
        body: facts({ ...who, Action: action, Tool: tool, Run: run, Rollback: rollback, Next: next }),
      };
    }
    case "promotion.ready":
      return promotion(notice.data, notice.moot, reviewers);
    case "rung.demoted":
    case "receipt.contradicted": {
      const { id, action, version, summary, reason, contradicted } = notice.data.receipt;
      const about = { ...who, Action: action, Version: version, Receipt: id, Change: summary, Reason: reason };
      if (notice.type === "rung.demoted") return { title: "An action was demoted", body: facts(about) };
      return {
        title: "A late outcome has undone the evidence for a promotion",
        body: facts({ ...about, "Outcome of": contradicted?.decision }),
      };
    }
    case "reviewer.flagged": {
      const { name, flag } = notice.data.reviewer;
      const next = "Their approvals are no evidence until another admin has audited them. See: rungs reviewers";
      return {
        title: "A reviewer was flagged",
        body: facts({ ...who, Reviewer: name, Why: flag?.message, Next: next }),
      };
    }
    case "plan.proposed": {
      const { run, steps } = notice.data.plan;
      const tools = [...new Set(steps.map(({ tool }) => tool))].join(", ");
      return {
        title: "A flight plan waits for an answer",
        body: facts({ ...who, Run: run, Tools: tools, Next: "Read its bounds in the console's inbox." }),
      };
    }
    case "eval.degraded": {
      const { id, action, version, cycle, summary, blocked, receipt } = notice.data.cycle;
      const about = { ...who, Action: action, Version: version, Cycle: cycle, Verdict: summary, Demotion: receipt };
      return {
        title: blocked ? "A cycle is degraded, and blocked" : "A cycle is degraded",
        body: facts({ ...about, Next: `See its scores with: rungs eval-cycles ${id}` }),
      };
    }
    case "run.handed_off": {
      const { run, handoff } = notice.data.run;
      return {
        title: "A run was handed to a person",
        body: facts({ ...who, Run: run, Why: handoff?.reason, Decisions: handoff?.evidence.join(", ") }),
      };
    }
  }
}

function hold(decision: Decision, reviewers: string[]): Parts {
  const { id, agent, action, effect, rung, basis, run, state, review } = decision;
  const call = callOf(decision);
  const about = facts({
    Agent: agent,
    Action: action ? `${action} (${effect}; ${rung}, ${basis})` : "none matches",
    Run: run,
    Decision: id,
    Why: decision.reason,
    Rollback: decision.rollback,
  });
  if (state !== "held") {
    const earlier = review?.edited ? [] : decision.approvals.filter(({ args }) => args === null).map(({ by }) => by);
    const approvers = [...new Set([...earlier, review?.by])].join(", ");
    const answer = review?.answer === "approve" ? { "Approved by": approvers } : { "Rejected by": review?.by };
    return {
      title: endOfHold(decision),
      body: [...about, ...call.blocks, ...facts({ ...answer, Fault: decision.canary?.why })],
    };
  }
  const { approvers, approvals } = decision;
  const waiting = facts({
    "Same call as": decision.earlier,
    "Approvals needed":
      approvers && `${approvers.count}${approvers.names ? `, from ${approvers.names.join(", ")}` : ""}`,
    "Approved so far": approvals.map(({ by, args }) => (args ? `${by} (an edit, not these arguments)` : by)).join(", "),
    "Runs unless rejected by": decision.proceeds_at,
    Expires: decision.expires_at,
  });
  const offers: Button[] = call.complete ? ["approve", "reject"] : ["reject"];
  return {
    title: "A call waits for approval",
    body: [...about, ...call.blocks, ...waiting],
    offers: reviewers.length > 0 ? offers : [],
  };
}

function endOfHold({ review, state, released_at, canary }: Decision): string {
  if (canary) return `A canary ${canary.passed ? "was let through" : review ? "was caught" : "went unanswered"}`;
  if (review?.answer === "approve") return review.edited ? "A call was approved with an edit" : "A call was approved";
  if (review) return "A call was rejected";
  if (state === "expired") return "A call expired unanswered";
  return released_at ? "A call went ahead unanswered" : "A call no longer waits, and did not run";
}

/** Nobody is asked to approve what they cannot see in full. */
function callOf({ id, tool, args, context, erased }: Decision): { blocks: Block[]; complete: boolean } {
  const withheld = (why: string): Block[] => sections([`Tool: ${brief(tool)}`, why]);
  if (erased) return { blocks: withheld("The arguments have been erased."), complete: false };
  const elsewhere = `See them with: rungs decisions ${id}`;
  const call = whole([`Tool: ${tool}`, "Arguments:"], args, CALL_BYTES);
  if (!call) {
    const why = `The arguments are too long for Slack, so the call cannot be approved here. ${elsewhere}`;
    return { blocks: withheld(why), complete: false };
  }
  if (Object.keys(context).length === 0) return { blocks: call, complete: true };
  const shown = whole(["Context:"], context, CALL_BYTES - bytesSent(call));
  const missing = sections([`The context's values are too long for Slack. ${elsewhere}`]);
  return { blocks: [...call, ...(shown ?? missing)], complete: true };
}

function promotion({ standing, to }: { standing: Standing; to: Rung }, moot: boolean, reviewers: string[]): Parts {
  const { agent, owner, action, version, rung, basis, attempt, signers, signatures } = standing;
  const about = { Agent: agent, Owner: owner, Action: action, Version: version, Rung: `${rung} (${basis})` };
  if (moot) {
    const title = rung === to ? "An action was promoted" : "A promotion no longer waits for a signature";
    return { title, body: facts({ ...about, Receipt: standing.receipt }) };
  }
  const signable = signers?.names?.some((name) => reviewers.includes(name));
  const signed = signatures.filter((each) => each.to === to && !each.grant).map(({ by }) => by);
  return {
    title: "A promotion is ready to sign",
    body: facts({
      ...about,
      "Promotion to": to,
      Evidence: `${attempt.good} good, ${attempt.bad} bad, ${attempt.settling} settling and ${attempt.unjudged} unjudged`,
      Status: standing.summary,
      "Signatures needed": `${signers?.count ?? 1}, from ${signers?.names?.join(", ") ?? "an admin"}`,
      "Signed so far": signed.join(", "),
      Next: !signable && "Sign it with: rungs promote",
    }),
    offers: signable ? ["sign"] : [],
  };
}
