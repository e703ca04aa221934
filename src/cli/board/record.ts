import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { BoardResult, FileDigest } from "../../api/board-records.js";
import { messageOf } from "../../api/errors.js";
import type { Rungs } from "../../api/rungs.js";
import { recordable, resultFrom } from "../../features/board/ledger/from-report.js";
import { MAX_TRACES } from "../../features/board/ledger/shapes.js";
import type { BoardReport } from "../../features/board/report.js";
import type { Transcripts } from "../../features/board/transcripts.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { parsePolicy } from "../../policy/load.js";
import type { Policy } from "../../policy/policy.js";
import { hasCode, usageError } from "../failure.js";
import { unseenVersion } from "../known-names.js";
import { withRungs } from "../ledger.js";
import type { GlobalOptions } from "../options.js";
import { warn } from "../terminal/print.js";
import { someOf } from "../terminal/words.js";

interface RecordFlags extends GlobalOptions {
  version?: string;
  rubric?: string[];
  queue: number;
}

type PolicyFile = { text: string; file: string; policy: Policy };

export interface Recorder {
  policy: PolicyFile;
  record(board: BoardReport, transcripts: Transcripts): Promise<BoardResult>;
}

/** Reaches the ledger before the results are read, so that a wrong address or token does not waste a long read. */
export async function prepareRecording(flags: RecordFlags, given: PolicyFile | null): Promise<Recorder> {
  if (flags.queue > MAX_TRACES) throw usageError(`With --record, --queue may be at most ${MAX_TRACES}.`);
  const rubric = await Promise.all((flags.rubric ?? []).map(digestOf));
  const policy = await withRungs(flags, async (rungs) => {
    await rungs.listBoardResults({ limit: 1 });
    return given ?? policyInForce(rungs);
  });
  return {
    policy,
    async record(board, transcripts) {
      const { agent, system, actions } = recordable(board);
      return withRungs(flags, async (rungs) => {
        const version = await versionTested(rungs, agent, flags.version, system.version);
        const left = actions.filter(({ in_policy, verdict }) => !in_policy && verdict === "hold");
        const names = someOf(left.map(({ action }) => action));
        const warnings = names
          ? [`The board also holds ${names}. The policy has no such action, so no bar counts that.`]
          : [];
        const recorded = await rungs.recordBoardResult(
          resultFrom(board, { version, policy, rubric, transcripts, warnings }),
        );
        warn(flags, await unseenVersion(rungs, agent, version));
        for (const warning of warnings) warn(flags, warning);
        return recorded;
      });
    },
  };
}

async function policyInForce(rungs: Rungs): Promise<PolicyFile> {
  const recorded = await rungs.getPolicy().catch((error: unknown) => {
    if (!hasCode(error, "forbidden")) throw error;
  });
  if (!recorded?.text) throw usageError("Your token cannot read the whole policy. Give its file with --policy.");
  const file = `policy version ${recorded.policy_version}`;
  return { text: recorded.text, file, policy: parsePolicy(recorded.text, file) };
}

async function versionTested(
  rungs: Rungs,
  agent: string,
  asked: string | undefined,
  named: string | null,
): Promise<string> {
  if (asked !== undefined && named !== null && asked !== named)
    throw usageError(`These results say that they are of version ${named}, so they cannot be recorded for ${asked}.`);
  const stated = asked ?? named;
  if (stated !== null) return stated;
  const live = (await rungs.listVersions({ agent })).items
    .filter(({ retired }) => !retired)
    .map(({ version }) => version);
  if (live.length <= 1) return live[0] ?? DEFAULT_VERSION;
  throw usageError(`Say with --version which version of ${agent} was tested. It has ${someOf(live)}.`);
}

async function digestOf(file: string): Promise<FileDigest> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash).catch((error: unknown) => {
    throw usageError(`The rubric ${file} cannot be read (${messageOf(error)}).`);
  });
  return { file, sha256: hash.digest("hex") };
}
