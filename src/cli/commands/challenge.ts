import { type Command, InvalidArgumentError, Option } from "commander";
import type { Challenge } from "../../api/challenges.js";
import type { Rungs } from "../../api/rungs.js";
import { usageError } from "../failure.js";
import { GOOD_SIDES, type GoodSides } from "../interactive/good-sides.js";
import { interruptible } from "../interruption.js";
import { withRungs } from "../ledger.js";
import { positiveInteger } from "../number-options.js";
import { type GlobalOptions, reasonOption, refuseOptions } from "../options.js";
import { readPages } from "../pages.js";
import { report, warn } from "../terminal/print.js";

interface Options extends GlobalOptions {
  incumbent?: string;
  margin?: number;
  reason?: string;
  open?: boolean;
  limit?: number;
  shadow?: boolean;
  good?: GoodSides;
  scored?: boolean;
  step?: boolean;
}

const DEFAULT_LIMIT = 50;
const views = (): Promise<typeof import("../views/challenges.js")> => import("../views/challenges.js");

export function challenge(program: Command): void {
  const group = program.command("challenge").description("let a new version take over a rung, by a blind comparison");
  const about = (name: string, description: string): Command =>
    group.command(name).description(description).argument("<id>", "the challenge");

  group
    .command("open")
    .description("freeze the margin, and put the challenger at shadow")
    .argument("<agent>", "as the policy names it")
    .argument("<action>", "one of its actions")
    .argument("<challenger>", "the new version")
    .option("--incumbent <version>", "the version that has the rung, if several could be meant")
    .option("--margin <share>", "how much lower the challenger's success rate may be (default: 0.05)", share)
    .addOption(reasonOption())
    .action((agent: string, action: string, challenger: string, options: Options) => {
      const { incumbent, margin, reason } = options;
      return show(options, (rungs) => rungs.openChallenge({ agent, action, challenger, incumbent, margin, reason }));
    });
  group
    .command("list")
    .description("list the challenges, newest first")
    .argument("[agent]", "only this agent's")
    .argument("[action]", "only this action's")
    .option("--open", "only those that have not ended")
    .option("--limit <count>", `how many to list (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .action(list);
  about("show", "show where a challenge stands").action((id: string, options: Options) =>
    show(options, (rungs) => rungs.getChallenge(id)),
  );
  about("add", "add pairs of the two versions' outputs")
    .argument("[file]", "JSON Lines, with input, incumbent and challenger on each line")
    .option("--shadow", "pair the calls that the two versions made on the same context")
    .action(add);
  about("score", "have the checks and judges that have earned it judge the waiting pairs").action(score);
  group
    .command("judge")
    .description("judge pairs, without seeing which side is whose")
    .argument("<id>", "the challenge (each pair in turn in a terminal, and otherwise a list); with --good, the pair")
    .addOption(new Option("--good <sides>", "which sides of the pair are right").choices(Object.keys(GOOD_SIDES)))
    .addOption(reasonOption())
    .option("--scored", "also the pairs that only scorers have judged")
    .addOption(new Option("--step", "ask about each in turn, even outside a terminal").conflicts("json"))
    .action((id: string, options: Options) => (options.good ? give(id, options.good, options) : browse(id, options)));
  about("sign", "sign the take-over of a challenge that is ready")
    .addOption(reasonOption())
    .action((id: string, options: Options) =>
      show(options, (rungs) => rungs.signChallenge(id, { reason: options.reason })),
    );
  about("withdraw", "end a challenge, and leave the challenger where it is")
    .addOption(reasonOption())
    .action((id: string, options: Options) =>
      show(options, (rungs) => rungs.withdrawChallenge(id, { reason: options.reason })),
    );
  about("erase", "erase the inputs, outputs and reasons of its pairs, for good").action(
    async (id: string, options: Options) => {
      const erasure = await withRungs(options, (rungs) => rungs.eraseChallengePairs(id));
      await report(options, erasure, async () => (await import("../views/audit.js")).erasureView(erasure));
    },
  );
}

function share(text: string): number {
  if (!/^\d*\.?\d+%?$/.test(text)) throw new InvalidArgumentError("Give a share, such as 0.05 or 5%.");
  return Number(text.replace("%", "e-2"));
}

async function show(options: Options, use: (rungs: Rungs) => Promise<Challenge>): Promise<void> {
  const found = await withRungs(options, use);
  await report(options, found, async () => (await views()).challengeView(found));
}

async function list(agent: string | undefined, action: string | undefined, options: Options): Promise<void> {
  const { open, limit = DEFAULT_LIMIT } = options;
  const query = { agent, action, open };
  const page = await withRungs(options, (rungs) =>
    readPages((paging) => rungs.listChallenges({ ...query, ...paging }), { limit }),
  );
  await report(options, page, async () => (await views()).challengesView(page));
}

async function add(id: string, file: string | undefined, options: Options): Promise<void> {
  if ((file === undefined) !== (options.shadow === true)) throw usageError("Give either a file of pairs or --shadow.");
  const { readPairFile } = await import("../../features/evals/challenges/pair-file.js");
  const { sendPairs } = await import("../../features/evals/challenges/send.js");
  const result = await withRungs(options, async (rungs) =>
    file === undefined ? rungs.pairChallengeCalls(id) : sendPairs(rungs, id, await readPairFile(file)),
  );
  await report(options, result, async () => (await views()).addedView(result));
}

async function score(id: string, options: Options): Promise<void> {
  const { scorePairs } = await import("../../features/evals/challenges/score-pairs.js");
  const { stillOpen } = await import("../../features/evals/challenges/send.js");
  const warnings: string[] = [];
  const result = await withRungs(options, async (rungs) => {
    const found = await stillOpen(rungs, id);
    if (found.scorers.length === 0)
      throw usageError(`No check or judge of ${found.action} may vouch yet. Use \`rungs challenge judge ${id}\`.`);
    return interruptible((signal) =>
      scorePairs(rungs, found, { signal, onWarning: (warning) => warnings.push(warning) }),
    );
  });
  await report(options, result, async () => (await views()).scoredView(result));
  for (const warning of warnings) warn(options, warning);
}

async function give(id: string, good: GoodSides, options: Options): Promise<void> {
  refuseOptions(options, ["scored", "step"], "does not go with --good");
  const judgment = { ...GOOD_SIDES[good], reason: options.reason };
  const pair = await withRungs(options, (rungs) => rungs.judgeChallengePair(id, judgment));
  await report(options, pair, async () => (await views()).judgedView(id, judgment));
}

async function browse(id: string, options: Options): Promise<void> {
  refuseOptions(options, ["reason"], "needs --good");
  const awaiting = options.scored ? "person" : "judgment";
  await withRungs(options, async (rungs) => {
    if (options.step || (process.stdin.isTTY && process.stdout.isTTY && !options.json))
      return (await import("../interactive/judge.js")).judgeInTurn(rungs, id, awaiting);
    const page = await readPages((paging) => rungs.listChallengePairs(id, { awaiting, ...paging }), {
      limit: DEFAULT_LIMIT,
    });
    return report(options, page, async () => (await views()).waitingView(page));
  });
}
