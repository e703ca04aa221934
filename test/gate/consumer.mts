// Compiled against the built declarations by guard.test.ts, and never run.
import { open, RungsError } from "rungs";

interface Refund {
  amount: number;
  currency?: "USD" | "EUR";
}

const agent = (await open()).agent("support");
const refund = agent.guard("issue_refund", async (args: Refund) => ({ paid: args.amount }));

const result = await refund({ amount: 40 }, { run: "ticket", key: "call", wait: 5 });
if (result.status === "executed") result.value.paid satisfies number;
// @ts-expect-error There is a value only once the status says that the tool ran.
result.value.paid;
// @ts-expect-error The value keeps its type.
if (result.status === "executed") result.value.paid satisfies string;
// @ts-expect-error So do the arguments.
await refund({ amount: "40" });
// @ts-expect-error A misspelt option is caught.
await refund({ amount: 40 }, { runs: "ticket" });

const parsed = agent.guard("issue_refund", (args: Refund) => args.amount, {
  parse: (text: string) => ({ amount: Number(text) }),
});
(await parsed("40")).value satisfies number | undefined;
// @ts-expect-error With `parse`, the call takes what `parse` takes.
await parsed({ amount: 40 });

// @ts-expect-error Arguments are an object.
agent.guard("double", (amount: number) => amount * 2);
// @ts-expect-error An agent cannot review.
agent.review;
// @ts-expect-error Error codes are a closed list.
new RungsError("oops", "");
