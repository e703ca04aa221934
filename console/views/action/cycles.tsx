import type { ReactElement } from "react";
import type { ActionRef } from "../../../src/api/reports.js";
import { api } from "../../data/http.js";
import { to } from "../../data/places.js";
import { useEvals, useRead } from "../../data/reads.js";
import { Section } from "../../ui/page.js";
import { Empty, Loaded } from "../../ui/states.js";
import { CycleTable } from "../cycles/cycles.js";

/** Nothing, for an action that no eval scores. */
export function LatestCycles({ of: { agent, action } }: { of: ActionRef }): ReactElement | null {
  const itsEval = useEvals().data?.find((each) => each.agent === agent && each.action === action);
  return itsEval ? <CyclesOf name={itsEval.name} /> : null;
}

function CyclesOf({ name }: { name: string }): ReactElement {
  const read = useRead(["latest cycles", name], () => api.listEvalCycles({ eval: name, limit: 5 }), "slow");
  return (
    <Section title="Latest cycles" aside={<a href={to.cycles({ eval: name })}>See all its cycles</a>}>
      <Loaded read={read}>
        {({ items }) =>
          items.length > 0 ? (
            <CycleTable cycles={items} />
          ) : (
            <Empty title="No cycle has been scored">Score one with `rungs eval`.</Empty>
          )
        }
      </Loaded>
    </Section>
  );
}
