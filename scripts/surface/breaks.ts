/** One thing that a snapshot says, under the less indented lines that it belongs to. */
interface Fact {
  under: string[];
  says: string;
}

/** Quoted words in a row, as in an enum, a union or a list of roles. More may be added without a break. */
const CHOICES = /"[^"]*"(?:(?:, ?| \| )"[^"]*")*/g;
const REQUIRED_FIELD = /^(query |header )?\w+: /;

/** For each snapshot, whether a fact is something that a caller must now give. */
const DEMANDS: Record<string, (fact: Fact) => boolean> = {
  "surface/commands.txt": ({ says }) => /^<|\(required\)/.test(says),
  "surface/policy.txt": ({ under, says }) => under.length > 0 && REQUIRED_FIELD.test(says),
  "surface/http.txt": ({ under: [, part], says }) =>
    REQUIRED_FIELD.test(says) && /^(body|query|header)\b/.test(part ?? says),
  "surface/declarations.txt": ({ under: [owner = ""], says }) =>
    REQUIRED_FIELD.test(says) && /^\w+ (\w*(Input|Query|Options|Job)|Call|Segment)\b/.test(owner),
};

/** How a snapshot's new text may break a program that was written against the old: what is gone, and what is now required. */
export function breaksOf(snapshot: string, before: string, after: string): string[] {
  const [old, current] = [factsOf(before), factsOf(after)];
  const demanded = onlyIn(current, old).filter(DEMANDS[snapshot] ?? (() => false));
  return [
    ...onlyIn(old, current).map((fact) => `${snapshot}: removed or changed: ${pathOf(fact)}`),
    ...demanded.map((fact) => `${snapshot}: newly required: ${pathOf(fact)}`),
  ];
}

/** What lies under a line that is itself missing is no further news. */
function onlyIn(these: Map<string, Fact>, those: Map<string, Fact>): Fact[] {
  const hasParent = ({ under }: Fact): boolean => under.length === 0 || those.has(under.join(" > "));
  return [...these].filter(([path, fact]) => !those.has(path) && hasParent(fact)).map(([, fact]) => fact);
}

function factsOf(text: string): Map<string, Fact> {
  const facts: Fact[] = [];
  let open: { indent: number; says: string }[] = [];
  for (const line of text.split("\n").filter((each) => each.trim() !== "")) {
    const indent = line.search(/\S/);
    const says = line.trim().replace(CHOICES, "…");
    open = open.filter((each) => each.indent < indent);
    const under = open.map((each) => each.says);
    const choices = line.match(/"[^"]*"/g) ?? [];
    facts.push({ under, says }, ...choices.map((choice) => ({ under: [...under, says], says: choice })));
    open.push({ indent, says });
  }
  return new Map(facts.map((fact) => [pathOf(fact), fact]));
}

function pathOf({ under, says }: Fact): string {
  return [...under, says].join(" > ");
}
