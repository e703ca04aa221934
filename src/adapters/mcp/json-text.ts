// Works on text that JSON.parse has accepted, so that one member can change while all the rest stays as it was sent.

const MAX_DEPTH = 200;
const NUMBER = /-?\d[\d.eE+-]*/y;

/** The index just past the string that opens at `start`. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); ; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text[before] === "\\") before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
}

function keyAt(text: string, start: number, end: number): string {
  const inner = text.slice(start + 1, end - 1);
  return inner.includes("\\") ? JSON.parse(`"${inner}"`) : inner;
}

/** Why two parsers could read different structures from the text, if they could. */
export function structureFault(text: string): string | null {
  const open: (Set<string> | null)[] = [];
  let atKey = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      const end = endOfString(text, at);
      if (atKey) {
        const key = keyAt(text, at, end);
        if (open.at(-1)?.has(key)) return `has the key ${JSON.stringify(key.slice(0, 40))} twice in one object`;
        open.at(-1)?.add(key);
      }
      atKey = false;
      at = end - 1;
    } else if (character === "{" || character === "[") {
      atKey = character === "{";
      if (open.push(atKey ? new Set() : null) > MAX_DEPTH) return `is nested deeper than ${MAX_DEPTH} levels`;
    } else if (character === "}" || character === "]") open.pop();
    else if (character === ",") atKey = Boolean(open.at(-1));
  }
  return null;
}

/** The first number that a double would turn into another, if any. */
export function inexactNumber(text: string): string | null {
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === "-" || (character >= "0" && character <= "9")) {
      NUMBER.lastIndex = at;
      const literal = NUMBER.exec(text)?.[0] ?? character;
      if (!survivesDouble(literal)) return literal;
      at += literal.length - 1;
    }
  }
  return null;
}

function survivesDouble(literal: string): boolean {
  const value = Number(literal);
  if (String(value) === literal) return true;
  if (!Number.isFinite(value) || literal.length > 400) return false;
  const digits = significantDigits(literal);
  if (digits === significantDigits(String(value))) return true;
  // Some libraries print every double with 17 digits, and write 0.1 as 0.10000000000000001.
  return !Number.isInteger(value) && digits === significantDigits(value.toPrecision(17));
}

function significantDigits(literal: string): string {
  return literal.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");
}

/** The text of each member of an object. */
function membersOf(text: string): Map<string, string> {
  const members = new Map<string, string>();
  let depth = 0;
  let key: string | null = null;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      const end = endOfString(text, at);
      if (key === null) {
        key = keyAt(text, at, end);
        start = text.indexOf(":", end) + 1;
      }
      at = end - 1;
    } else if (character === "{" || character === "[") depth++;
    else if (character === "," || character === "}" || character === "]") {
      if (depth === 1 && key !== null) {
        members.set(key, text.slice(start, at).trim());
        key = null;
      }
      if (character !== ",") depth--;
    }
  }
  return members;
}

/** `path` must lead through objects. */
export function memberText(text: string, path: readonly string[]): string | undefined {
  return path.reduce<string | undefined>((inner, key) => inner && membersOf(inner).get(key), text);
}

/** Sets the member at `path` to the JSON text `value`, or removes it. What is on the way becomes an object. */
export function withMember(text: string, [key, ...rest]: readonly string[], value: string | undefined): string {
  if (key === undefined) return value ?? text;
  const members = text.trimStart().startsWith("{") ? membersOf(text) : new Map<string, string>();
  if (rest.length === 0 && value === undefined) members.delete(key);
  else members.set(key, withMember(members.get(key) ?? "{}", rest, value));
  return `{${[...members].map(([name, member]) => `${JSON.stringify(name)}:${member}`).join(",")}}`;
}
