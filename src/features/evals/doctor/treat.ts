import type { Decision } from "../../../api/decisions.js";
import { messageOf } from "../../../api/errors.js";
import { isJsonObject } from "../../../api/json.js";
import type { Rungs } from "../../../api/rungs.js";
import { addCase, amendCase, casePath, diagnosisShape, isRecorded, type RealCase, readCase } from "./casebook.js";
import { gatherContext, stripperOf } from "./context.js";
import { consultant, versionOf } from "./diagnose.js";
import { type Failure, failureId } from "./failure.js";
import { askToFile, askToPropose, mayPropose } from "./gate.js";
import type { Finding } from "./issue.js";
import type { Settings } from "./settings.js";
import { UNKNOWN } from "./taxonomy.js";
import { deliver } from "./trackers.js";

type Gate = Pick<Rungs, "agent">;

export interface Treatment extends Finding {
  /** `under_way`: another doctor has it. `not_filed`: `reason` says why, and `wake` tries again. */
  status: "filed" | "already_filed" | "under_way" | "not_filed";
  reason: string | null;
  issue: string | null;
}

/** Leaves room for clocks that differ, and for a ledger that was lost with its machine. */
const SEARCH_MARGIN_MS = 86_400_000;

/** Saves the failure, stripped, before anything is tried that can itself fail. */
export async function admit(settings: Settings, failure: Failure): Promise<RealCase> {
  const id = failureId(failure);
  const path = casePath(settings.casebook, "real", id);
  const earlier = await readCase(path, "real").catch(() => null);
  if (earlier && isRecorded(earlier)) return earlier;
  const strip = stripperOf(settings);
  const admitted: RealCase = {
    origin: "real",
    cause: null,
    failure: { id, kind: failure.kind, stage: strip(failure.stage) },
    time: new Date().toISOString(),
    pending: true,
    context: await gatherContext(settings, failure, strip),
  };
  await addCase(path, admitted).catch(warnUnsaved);
  return admitted;
}

export async function treat(rungs: Gate, settings: Settings, found: RealCase): Promise<Treatment> {
  // Filing does not depend on the model, so it has one version.
  const clerk = rungs.agent(settings.agent);
  const { decision: leave, since } = await askToFile(clerk, found);
  if (leave.verdict !== "execute") {
    const treatment = withoutLeave(found, leave);
    const settled = treatment.status === "already_filed" || leave.state === "rejected";
    if (settled && found.pending)
      await amendCase(settings.casebook, found, { pending: false, issue: treatment.issue }).catch(warnUnsaved);
    return treatment;
  }

  let finding = knownOf(found);
  let issue: string | null;
  try {
    finding = await examine(rungs, settings, found);
    const from = new Date(Math.min(Date.parse(since), Date.parse(found.time)) - SEARCH_MARGIN_MS).toISOString();
    issue = settings.tracker && (await deliver(settings.tracker, finding, found.context, from));
  } catch (error) {
    const reason = stripperOf(settings)(messageOf(error));
    await clerk.reportResult(leave.id, { status: "failed", output: reason });
    return { ...finding, status: "not_filed", reason, issue: null };
  }
  issue &&= stripperOf(settings)(issue);
  const output = { issue, decision: finding.decision, diff: finding.diff };
  await clerk.reportResult(leave.id, { status: "succeeded", output });
  await amendCase(settings.casebook, found, { pending: false, issue }).catch(warnUnsaved);
  return { ...finding, status: "filed", reason: null, issue };
}

async function examine(rungs: Gate, settings: Settings, found: RealCase): Promise<Finding> {
  const model = consultant(settings);
  const answer = found.diagnosis ?? (await model.diagnose(found.context));
  if ("fault" in answer)
    return { ...knownOf(found), undiagnosed: `The doctor's model gave no diagnosis: ${answer.fault}` };

  const agent = rungs.agent(settings.agent, { version: versionOf(settings) });
  const call = await askToPropose(agent, found, answer);
  const diagnosis = diagnosisShape.safeParse(call.args).data ?? answer;
  await amendCase(settings.casebook, found, { diagnosis, decision: call.id }).catch(warnUnsaved);

  const proposes = mayPropose(call) && call.version === versionOf(settings) && diagnosis.cause !== UNKNOWN;
  const diff = proposes ? await model.draftDiff(found.context, diagnosis) : null;
  if (call.state === "released") await agent.reportResult(call.id, { status: "succeeded", output: { diff } });
  return { ...knownOf(found), diagnosis, decision: call.id, diff };
}

function knownOf({ failure, time, context, diagnosis, decision }: RealCase): Finding {
  return {
    failure: { ...failure, time, summary: context.failure ?? "" },
    diagnosis: diagnosis ?? null,
    undiagnosed: null,
    decision: decision ?? null,
    diff: null,
  };
}

function withoutLeave(found: RealCase, { state, reason, result }: Decision): Treatment {
  const known = { ...knownOf(found), reason: null, issue: null };
  if (state === "released") return { ...known, status: "under_way" };
  if (state !== "succeeded") return { ...known, status: "not_filed", reason };
  const recorded = (key: string): string | null => {
    const value = result && isJsonObject(result.output) ? result.output[key] : null;
    return typeof value === "string" ? value : null;
  };
  return {
    ...known,
    status: "already_filed",
    issue: recorded("issue"),
    decision: recorded("decision"),
    diff: recorded("diff"),
  };
}

/** A full or read-only disk may be the very failure that has to be filed. */
function warnUnsaved(error: unknown): void {
  process.emitWarning(`The casebook was not written: ${messageOf(error)}`);
}
