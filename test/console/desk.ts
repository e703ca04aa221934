import { connect } from "rungs";
import { useBrowser } from "../support/browser.js";
import { server } from "../support/server.js";
import { policyText } from "../support/world.js";

/** Call it at the top of a test file. Each desk is a real server with one agent, to which people sign in. */
export function useDesks() {
  const visit = useBrowser();
  return async function desk(policy = {}, options = {}) {
    const { url, first_token, close } = await server(options);
    const rungs = await connect({ url, token: first_token.token, retries: 0 });
    if (policy) await rungs.applyPolicy({ text: policyText(policy) });
    const agent = rungs.agent("support");
    const ran = [];
    const refund = agent.guard("issue_refund", (args) => ran.push(args));

    async function signIn(role, { name = role, agents = undefined, at = "", ...context } = {}) {
      const { id, token } = await rungs.createToken({ name, role, agents });
      const visited = await visit(`${url}/#/sign-in?token=${token}`, context);
      const { page } = visited;
      await page.getByRole("heading", { name: "Ladder" }).waitFor();
      const open = (place) => page.goto(`${url}/#/${place}`);
      if (at) await open(at);
      return { ...visited, ...readerOf(page), open, token_id: id };
    }
    return { url, rungs, agent, refund, ran, signIn, visit, close };
  };
}

export function readerOf(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    button,
    sees: (text) => page.getByText(text).first().waitFor(),
    /** Presses a key as soon as the button that it stands for can be pressed. */
    async press(key, label) {
      await button(label).and(page.locator(":enabled")).waitFor();
      await page.keyboard.press(key);
    },
    async loaded() {
      await page.locator("h1").waitFor({ state: "attached" });
      await page.waitForFunction(() => !document.querySelector('[aria-label="Loading"]'));
    },
  };
}
