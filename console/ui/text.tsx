import { type ReactElement, type ReactNode, useState } from "react";
import { showUnseen, UNSEEN } from "../../src/api/unseen.js";
import { number } from "../words/figures.js";

/** Past this many, hidden characters are still spelt out, but no longer each in an element of its own. */
const MAX_MARKS = 200;
/** So much blank space could push the rest out of sight. */
const HIDDEN = new RegExp(`([ \\t\\n]{80,}|(?:\\n[ \\t]{0,79}){6,})|${UNSEEN.source}`, "gu");
const LAYOUT = { "\n": "\n", "\t": "\t" };

function marked(text: string, lines: boolean): ReactNode[] {
  const parts: ReactNode[] = [];
  let from = 0;
  for (const { 0: found, 1: blank, index } of text.matchAll(HIDDEN)) {
    if (lines && found in LAYOUT) continue;
    if (parts.length >= 2 * MAX_MARKS) break;
    const code = blank
      ? `${number(blank.length)} blanks`
      : `U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    parts.push(
      text.slice(from, index),
      <mark key={index} className="unseen" title="A character that cannot be seen">
        {code}
      </mark>,
    );
    from = index + found.length;
  }
  return [...parts, showUnseen(text.slice(from), lines ? LAYOUT : {})];
}

/** Whatever an agent or a person wrote. It stays text, hides nothing, and cannot reorder what stands beside it. */
export function Text({ children, lines = false }: { children: string; lines?: boolean }): ReactElement {
  return <bdi className={lines ? "text lines" : "text"}>{marked(children, lines)}</bdi>;
}

/** A message of the server's, which puts names and conditions between backticks. */
export function Sentence({ children }: { children: string }): ReactElement {
  const parts = children.split(/`([^`\n]{1,300})`/);
  return (
    <span>
      {parts.map((part, at) => {
        const key = `${at}`;
        const text = (
          <Text key={key} lines>
            {part}
          </Text>
        );
        return at % 2 === 0 ? text : <code key={key}>{text}</code>;
      })}
    </span>
  );
}

const SHOWN = { characters: 3000, lines: 40 };

/** Text of any length. What is folded away is always announced, with its size. */
export function LongText({ children: text, quoted = false }: { children: string; quoted?: boolean }): ReactElement {
  const [whole, setWhole] = useState(false);
  const start = text
    .slice(0, SHOWN.characters)
    .split("\n", SHOWN.lines)
    .join("\n")
    .replace(/[\ud800-\udbff]$/, "");
  const folded = !whole && start.length < text.length;
  const quote = quoted && <span className="quote">"</span>;
  return (
    <>
      {quote}
      <Text lines>{folded ? start : text}</Text>
      {folded ? (
        <button type="button" className="unfold" onClick={() => setWhole(true)}>
          {number(text.length - start.length)} more characters are not shown. Show all
        </button>
      ) : (
        quote
      )}
    </>
  );
}
