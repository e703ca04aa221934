import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import { parseJson } from "../../../api/json.js";
import { SHOWN_AS } from "../../../core/canaries/events.js";
import { review } from "../../../core/decisions/review.js";
import type { Backstage } from "../../../core/route.js";
import type { Session } from "../../../core/session.js";
import { PROMOTION_READY } from "../../../core/standings/events.js";
import { signPromotion } from "../../../core/standings/promote.js";
import { DECISION_MADE } from "../../../gate/events.js";
import type { View } from "../../../store/transaction.js";
import { slackApi } from "../environment.js";
import { type Notice, readNotice } from "../notice.js";
import { post } from "../post.js";
import { covers, isSlack, type SlackTarget, targetsOf } from "../targets.js";
import { type Message, privateMessage, slackMessage } from "./messages.js";

const SLACK_HOOKS = "https://hooks.slack.com";

const jsonText = z.string().transform((text) => parseJson(text));
const seconds = z
  .string()
  .regex(/^\d+(\.\d+)?$/)
  .transform(Number);

const clickPayload = jsonText.pipe(
  z.object({
    type: z.literal("block_actions"),
    user: z.object({ id: z.string().max(100) }),
    response_url: z.string().optional(),
    container: z.object({ message_ts: seconds }),
    actions: z.tuple([
      z.object({
        action_id: z.enum(["approve", "reject", "sign"]),
        action_ts: seconds,
        value: jsonText.pipe(z.object({ target: z.string(), seq: z.int().positive(), hash: z.string() })),
      }),
    ]),
  }),
);
type Click = z.output<typeof clickPayload>;

/** Null for whatever else Slack may send to the same address. */
export function readClick(body: string): Click | null {
  return clickPayload.safeParse(new URLSearchParams(body).get("payload")).data ?? null;
}

/** `proven` names the signing secrets that the request was signed with. */
export async function answerClick(server: Backstage, click: Click, proven: string[]): Promise<void> {
  const { store, waiting, head, log } = server;
  const tell = (text: string): Promise<void> =>
    respond(server, click, { ...privateMessage(text), response_type: "ephemeral", replace_original: false });
  const refuse = async (error: unknown): Promise<null> => {
    const isRefusal = error instanceof RungsError && !error.code.startsWith("store_");
    await tell(isRefusal ? error.message : "Rungs could not record that. Try again.");
    if (!isRefusal) throw error;
    log.info({ user: click.user.id, code: error.code }, "a Slack button was refused");
    return null;
  };

  const admitted = await store.read((view) => admit(view, click, proven)).catch(refuse);
  if (!admitted) return;
  const { target, name, notice } = admitted;
  const session: Session = { store, waiting, head, identity: { name, role: "reviewer", agents: [notice.agent] } };
  const recorded = await act(session, click, notice).then(() => true, refuse);

  // The outbox updates the message too, but at the channel's pace. Only a final text is safe to send out of turn.
  const now = await store.read((view) => readNotice(view, notice.type, notice.seq));
  if (now?.moot) await respond(server, click, { ...slackMessage(target, now), replace_original: true });
  else if (recorded) await tell("That is recorded. The policy asks for more people to agree.");
}

/** Slack's signature says who pressed. Whether they may is for the policy in force to say. */
async function admit(
  view: View,
  { user, actions: [{ action_id, value }] }: Click,
  proven: string[],
): Promise<{ target: SlackTarget; name: string; notice: Notice }> {
  const target = (await targetsOf(view)).filter(isSlack).find(({ name }) => name === value.target);
  if (!target || !proven.includes(target.slack.signing_secret_env))
    throw new RungsError("forbidden", "The policy no longer takes answers from this message.");
  const name = target.slack.reviewers.find((each) => each.user === user.id)?.name;
  if (name === undefined)
    throw new RungsError(
      "forbidden",
      `The policy does not list you (${user.id}) among the reviewers of ${target.name}.`,
    );

  const event = value.seq <= view.head.seq ? await view.event(value.seq) : null;
  const [recordedAs, type] =
    action_id === "sign"
      ? ([PROMOTION_READY, "promotion.ready"] as const)
      : ([DECISION_MADE, "decision.held"] as const);
  const notice =
    event?.hash === value.hash &&
    (SHOWN_AS.get(event.type) ?? event.type) === recordedAs.name &&
    (await readNotice(view, type, value.seq));
  if (!notice) throw new RungsError("not_found", "This server knows nothing of what that message is about.");
  if (!covers(target, notice.agent))
    throw new RungsError("forbidden", `${target.name} may not answer for ${notice.agent}.`);
  return { target, name, notice };
}

async function act(session: Session, { container, actions: [action] }: Click, notice: Notice): Promise<void> {
  if (notice.type === "promotion.ready") {
    const { standing, to } = notice.data;
    await signPromotion(session, { agent: standing.agent, action: standing.action, version: standing.version, to });
  } else if (notice.type === "decision.held") {
    // The message may be much younger than the hold, and nobody could read it before it was posted.
    const review_seconds = Math.max(0, action.action_ts - container.message_ts);
    const answer = action.action_id === "approve" ? "approve" : "reject";
    await review(session, notice.data.decision.id, { answer, review_seconds });
  }
}

async function respond(
  { log }: Backstage,
  { response_url = "" }: Click,
  message: Message & { replace_original: boolean; response_type?: "ephemeral" },
): Promise<void> {
  const api = slackApi().value;
  const trusted = [SLACK_HOOKS, api && new URL(api).origin];
  if (!URL.canParse(response_url) || !trusted.includes(new URL(response_url).origin))
    return log.warn({}, "a response_url that is not Slack's was ignored");
  const attempt = await post(response_url, {}, JSON.stringify(message));
  if (attempt.result === "failed") log.warn({ error: attempt.error }, "a reply to a Slack button was lost");
}
