import type { ReactElement, ReactNode } from "react";
import type { ChallengePair } from "../../../src/api/challenges.js";
import { Readable } from "../labelling/parts.js";

/** One input, and what each version made of it. */
export function Sides({ of: pair, heads }: { of: ChallengePair; heads: Record<"a" | "b", ReactNode> }): ReactElement {
  if (pair.erased) return <p className="muted">This pair was erased.</p>;
  return (
    <>
      <div className="work sources">
        <h3>The input</h3>
        <Readable of={pair.input} />
      </div>
      <div className="columns">
        {(["a", "b"] as const).map((side) => (
          <div key={side} className="work">
            <h3>{heads[side]}</h3>
            {pair[side] === null ? <p className="muted">It produced nothing.</p> : <Readable of={pair[side]} />}
          </div>
        ))}
      </div>
    </>
  );
}
