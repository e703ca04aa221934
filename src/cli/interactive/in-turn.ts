import { hasCode } from "../failure.js";
import { print } from "../terminal/print.js";
import { openPrompt, type Prompt } from "../terminal/prompt.js";
import { type Text, toned } from "../terminal/text.js";

/** Puts each item to the person at the terminal until they quit. Gives the number of answers that were recorded. */
export async function askInTurn<Item, Answer extends object>(
  items: Iterable<Item> | AsyncIterable<Item>,
  ask: (prompt: Prompt, item: Item) => Promise<Answer | "skip" | "quit">,
  record: (item: Item, answer: Answer) => Promise<Text[]>,
): Promise<number> {
  const prompt = openPrompt();
  let recorded = 0;
  try {
    for await (const item of items) {
      const answer = await ask(prompt, item);
      if (answer === "quit") break;
      try {
        if (answer !== "skip") {
          print(await record(item, answer));
          recorded++;
        }
      } catch (error) {
        // Someone else may be working through the same list.
        if (!hasCode(error, "conflict")) throw error;
        print([toned("yellow", error.message)]);
      }
      print([""]);
    }
  } finally {
    prompt.close();
  }
  return recorded;
}
