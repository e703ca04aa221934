import type { ItemScore } from "../../api/evals.js";

/** A scripted writer of help articles, and scripted checks and judges that know what it got wrong. */

export type Flaw = "invented" | "pushy" | "curt";

export interface Article {
  item: { id: string; topic: string; body: string; sources: string[] };
  flaw: Flaw | null;
}

/** Each has what the shop's handbook says, and a claim that it does not make. */
const TOPICS = [
  {
    topic: "returns",
    sources: ["Returns are accepted for 30 days after delivery.", "Return labels are free.", "Items must be unused."],
    text: "You can send an item back within 30 days of its delivery, as long as it is unused. The label is free.",
    invented: "A courier will collect it from your door.",
  },
  {
    topic: "refunds",
    sources: ["Refunds go to the original payment method.", "They take 3 to 5 working days.", "Postage is refunded."],
    text: "A refund goes back the way you paid, and includes the postage. It takes 3 to 5 working days to arrive.",
    invented: "If it takes longer, we add 10% on top.",
  },
  {
    topic: "addresses",
    sources: ["An address can be changed until dispatch.", "Changes are free.", "Customers change it under Orders."],
    text: "Open Orders to change where a parcel goes. It costs nothing, and you can do it until the parcel is sent.",
    invented: "After that, the driver can redirect it by phone.",
  },
];

export function articleFor(day: number, number: number, flaw: Flaw | null): Article {
  const { topic, sources, text, invented } = TOPICS[(day + number) % TOPICS.length] as (typeof TOPICS)[number];
  const endings = { invented, pushy: "Act now, before it is too late!", curt: "This is all in the terms." };
  const body = `${text}\n\n${flaw ? endings[flaw] : "Write to us if anything is unclear."}`;
  return { item: { id: `${topic}-${day}-${number}`, topic, body, sources }, flaw };
}

export const JUDGES = ["strict", "lenient"];

/** The lenient judge overlooks curtness, and the strict one does in every other cycle, so `tone` earns little trust. */
export function scoresOf({ flaw }: Article, day: number, number: number, judges: string[]): ItemScore[] {
  const dial = (name: string, pass: number, opinion: (judge: string) => [number, string]): ItemScore => {
    const given = judges.map((judge) => ({ judge, value: opinion(judge)[0], reason: opinion(judge)[1] }));
    const value = given.reduce((sum, each) => sum + each.value, 0) / given.length;
    const disputed = new Set(given.map((each) => each.value >= pass)).size > 1;
    return { name, value, passed: value >= pass, disputed, reason: null, judges: given };
  };
  const clean = flaw !== "pushy";
  const reason = clean ? null : 'It has "act now".';
  return [
    { name: "banned phrases", value: Number(clean), passed: clean, disputed: false, reason, judges: [] },
    dial("tone", 4, (judge) => {
      if (flaw === "pushy") return [2, "The last line hurries the reader."];
      if (flaw === "curt" && judge === "strict" && day % 4 === 0) return [2, "The last line brushes the reader off."];
      return number % (3 + (day % 3)) === 0 ? [5, "Plain, warm and exact."] : [4, "Plain and polite."];
    }),
    dial("groundedness", 1, () =>
      flaw === "invented"
        ? [0.75, "No source supports the last sentence."]
        : [1, "The sources support all three claims."],
    ),
  ];
}
