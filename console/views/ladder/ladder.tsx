import type { ReactElement } from "react";
import { RUNGS } from "../../../src/api/common.js";
import type { Overview } from "../../../src/api/reports.js";
import { api } from "../../data/http.js";
import { setQuery, usePlace } from "../../data/places.js";
import { useList, useRead } from "../../data/reads.js";
import { RungLabel } from "../../ui/badge.js";
import { Choice, SearchBox } from "../../ui/filters.js";
import { Page, Section } from "../../ui/page.js";
import { Empty, Listed, Loaded } from "../../ui/states.js";
import { number } from "../../words/figures.js";
import { RUNG_MEANING } from "../../words/ladder.js";
import { AgentGroups, AttentionList } from "./rows.js";
import { StopAll, StopsInForce } from "./stops.js";

export function Ladder(): ReactElement {
  const { query } = usePlace();
  const { agent } = query;
  const search = query.search?.trim() || undefined;
  const rung = RUNGS.find((each) => each === query.rung);
  const overview = useRead(["overview", agent], () => api.getOverview({ agent }), "slow");
  const standings = useList("standings", api.listStandings, { agent, rung, search }, "slow");
  const filtered = Boolean(rung ?? search);
  const empty =
    filtered || agent ? (
      <Empty title="No action matches">Try another name, or clear the filters.</Empty>
    ) : (
      <Empty title="No actions yet">
        Write a policy with `rungs init` and apply it with `rungs apply`. Each of its actions then appears here.
      </Empty>
    );

  return (
    <Page
      title="Ladder"
      about="What each agent may do alone, and what would change that."
      actions={<StopAll agent={agent} />}
    >
      <StopsInForce />
      <Loaded read={overview}>
        {({ agents, rungs, attention }) => (
          <>
            <RungCounts rungs={rungs} chosen={rung} />
            {!filtered && attention.total > 0 && (
              <Section
                title="Needs attention"
                aside={
                  attention.total > attention.items.length &&
                  `The first ${attention.items.length} of ${number(attention.total)}`
                }
              >
                <AttentionList standings={attention.items} />
              </Section>
            )}
            <Section
              title={rung ? `Actions at ${rung}` : "All actions"}
              aside={
                <div className="filters">
                  <SearchBox label="Find an action" />
                  {agents.length > 1 && (
                    <Choice name="agent" all="Every agent" options={agents.map((each) => [each, each])} />
                  )}
                </div>
              }
            >
              <Listed list={standings} empty={empty}>
                {(items) => <AgentGroups standings={items} />}
              </Listed>
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function RungCounts({ rungs, chosen }: { rungs: Overview["rungs"]; chosen: string | undefined }): ReactElement {
  return (
    <div className="figures">
      {RUNGS.map((rung) => (
        <button
          key={rung}
          type="button"
          className="figure"
          aria-pressed={rung === chosen}
          onClick={() => setQuery({ rung: rung === chosen ? undefined : rung })}
        >
          <RungLabel rung={rung} />
          <strong>{number(rungs[rung])}</strong>
          <span className="muted">{RUNG_MEANING[rung]}</span>
        </button>
      ))}
    </div>
  );
}
