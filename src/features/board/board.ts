import { RungsError } from "../../api/errors.js";
import type { Policy } from "../../policy/policy.js";
import { type GatherOptions, gather, type Pool } from "./gather.js";
import { drawHoldout } from "./holdout.js";
import { totalsByModel } from "./models.js";
import type { BoardReport, SystemBoard } from "./report.js";
import { systemBoard } from "./system-board.js";
import { chooseSystem, listed, nameSystems } from "./system-names.js";
import { warningsOn } from "./warnings.js";

export interface BoardOptions extends Omit<GatherOptions, "policy"> {
  policy: { file: string; policy: Policy } | null;
  k?: number;
  system?: string;
  actions?: string[];
  /** Files of another system, or the name of one of those in the results. */
  baseline?: { files: string[] } | { system: string };
  queueSize: number;
  holdoutKey?: string;
  now: number;
}

export async function buildBoard(paths: string[], options: BoardOptions): Promise<BoardReport> {
  const policy = options.policy?.policy ?? null;
  const draw = policy?.board?.holdout ? drawHoldout(policy.board.holdout, options.holdoutKey, options.now) : null;
  const { pools, files } = await gather(paths, { ...options, policy });
  const seed = files
    .map(({ sha256 }) => sha256)
    .sort()
    .join();
  let systems = nameSystems(pools);

  let baseline: [string, Pool] | undefined;
  if (options.baseline && "system" in options.baseline) {
    baseline = chooseSystem(systems, options.baseline.system);
    systems.delete(baseline[0]);
  } else if (options.baseline) {
    const other = await gather(options.baseline.files, {
      policy,
      agent: options.agent,
      onProgress: options.onProgress,
    });
    files.push(...other.files);
    baseline = onlySystem(nameSystems(other.pools));
  }
  if (options.system !== undefined) systems = new Map([chooseSystem(systems, options.system)]);

  const warnings = files.flatMap(({ file, warnings }) => warnings.map((warning) => `${file}: ${warning}`));
  const judged = [...systems].map(([name, pool]) => {
    const board = systemBoard(name, pool, {
      policy,
      k: options.k,
      draw,
      files,
      actions: options.actions,
      queue: { size: options.queueSize, seed },
      baseline: baseline ? { name: baseline[0], pool: baseline[1] } : null,
    });
    warnings.push(...warningsOn(board, pool).map((warning) => (systems.size > 1 ? `${name}: ${warning}` : warning)));
    return { board, pool };
  });
  const boards = judged.map(({ board }) => board);
  const models = totalsByModel(judged, options.apart ?? false);
  const [weakest] = boards.toSorted((one, other) => strength(one) - strength(other));
  if (!weakest) throw new RungsError("invalid_input", "The results hold no system besides the baseline.");
  return {
    verdict: weakest.verdict,
    system: weakest.name,
    overall: models.find((model) => model.systems.includes(weakest.name))?.overall ?? weakest.overall,
    actions: weakest.actions,
    systems: boards,
    models,
    files,
    policy: options.policy?.file ?? null,
    holdout: draw?.holdout ?? null,
    warnings,
  };
}

function strength({ verdict, overall }: SystemBoard): number {
  return (verdict === "promote" ? 2 : 0) + (overall.pass_hat_k[1]?.value ?? 0);
}

function onlySystem(systems: Map<string, Pool>): [string, Pool] {
  const [first, second] = systems;
  if (first && !second) return first;
  const advice = "Give those files with the results, and name one of them with --baseline.";
  throw new RungsError("invalid_input", `The baseline holds several systems: ${listed(systems)}. ${advice}`);
}
