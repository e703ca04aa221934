import { expect, it } from "vitest";
import { member, serverWithOidc } from "../support/oidc.js";
import { readerOf, useDesks } from "./desk.js";

const desk = useDesks();

const PAGES = [
  "Ladder",
  "Inbox",
  "Reviewers",
  "Scorecard",
  "Cycles",
  "Judges",
  "Labelling",
  "Challenges",
  "Decisions",
  "Receipts",
  "Board results",
  "Policy",
  "Tokens",
];
/** What each role is offered, of the buttons in PLACES and of the pages. */
const ROLES = {
  admin: [["Sign promotion", "Demote", "Stop", "Resume", "Approve", "Good", "New token"], PAGES],
  reviewer: [["Demote", "Stop", "Approve", "Good"], PAGES.slice(0, -1)],
  evaluator: [["Good"], PAGES.slice(0, -1).filter((name) => name !== "Reviewers")],
  auditor: [[], PAGES],
};
const PLACES = [
  ["", /is stopped/, ["Sign promotion", "Demote", "Stop", "Resume"]],
  ["inbox/held", "What will run", ["Approve"]],
  ["inbox/judge", "What the agent would have done", ["Good"]],
  ["tokens", /Made by|You cannot see this/, ["New token"]],
];

it.each(Object.keys(ROLES))("offers the %s role only what it may do", async (role) => {
  const action = (name) => ({ [name]: { tools: [name], effect: "reversible" } });
  const { rungs, agent, refund, signIn } = await desk({
    refund: { start: "advisory" },
    actions: { ...action("note"), ...action("mail") },
  });
  await refund({ amount: 1 });
  const notes = await Promise.all(Array.from({ length: 20 }, (_, n) => agent.decide({ tool: "note", args: { n } })));
  await rungs.recordOutcomes(notes.slice(0, 19).map(({ id }) => ({ id, good: true })));
  await rungs.stop({ agent: "support", action: "mail" });

  const { page, open, sees, loaded, button } = await signIn(role);
  const offered = [];
  for (const [place, sign, buttons] of PLACES) {
    await open(place);
    await sees(sign);
    await loaded();
    for (const name of buttons) if ((await button(name).count()) > 0) offered.push(name);
  }
  const links = await page.getByRole("navigation", { name: "Main" }).getByRole("link").allInnerTexts();
  expect([offered, links.map((text) => text.replace(/\s+\d+$/, ""))]).toEqual(ROLES[role]);

  // The server refuses too, whatever the page offers.
  const status = await page.evaluate(async () => {
    const { csrf } = await (await fetch("v1/session")).json();
    const headers = { "content-type": "application/json", "x-csrf-token": csrf };
    return (
      await fetch("v1/standings/demote", { method: "POST", headers, body: '{"agent":"support","action":"refund"}' })
    ).status;
  });
  expect(status).toBe(offered.includes("Demote") ? 200 : 403);
});

it("signs in by token, turns an agent away, keeps the session from scripts, and ends it with its token", async () => {
  const { rungs, refund, url, visit } = await desk({ refund: { start: "advisory" } });
  await refund({ amount: 1 });
  const { page } = await visit(`${url}/#/inbox`);
  const { sees, button } = readerOf(page);
  const enter = async (holder) => {
    const made = await rungs.createToken(holder);
    await page.getByLabel("Token").fill(made.token);
    await button("Sign in").click();
    return made;
  };
  await enter({ name: "bot", role: "agent", agents: ["support"] });
  expect(await page.getByRole("alert").innerText()).toMatch(/agent/);
  const { id } = await enter({ name: "first", role: "reviewer" });
  await sees("What will run");
  expect(await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]))).not.toMatch(
    /rungs_/,
  );
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true }]);

  await rungs.revokeToken(id);
  await sees("Sign in to Rungs");
  await enter({ name: "second", role: "reviewer", agents: ["billing"] });
  await sees("There is no decision");
  await button("Sign out").click();
  await sees("Sign in to Rungs");
});

it("signs in through a real OpenID provider, and comes back to the page that was asked for", async () => {
  const { visit } = await desk(null);
  const { url } = await serverWithOidc({ lead: member("lead", "reviewers"), guest: member("guest") });
  const through = async (account) => {
    const { page } = await visit(`${url}/#/receipts`);
    await page.getByRole("link", { name: "Continue with single sign-on" }).click();
    await page.getByLabel("Account").fill(account);
    await page.getByRole("button", { name: "Sign in" }).click();
    return readerOf(page);
  };
  const lead = await through("lead");
  await lead.sees("No receipts yet");
  await lead.sees("lead@example.com");
  await (await through("guest")).sees("none of your groups has a role here");
});
