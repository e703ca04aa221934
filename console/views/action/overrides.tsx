import type { ReactElement } from "react";
import type { Overrides } from "../../../src/api/reports.js";
import { to } from "../../data/places.js";
import { Meter } from "../../ui/badge.js";
import { Section } from "../../ui/page.js";
import { Empty } from "../../ui/states.js";
import { LongText, Text } from "../../ui/text.js";
import { Change } from "../../ui/values.js";
import { count, number } from "../../words/figures.js";

export function OverridePatterns({ overrides }: { overrides: Overrides }): ReactElement {
  const { calls, edited, rejected, judged_bad, fields, reasons } = overrides;
  const total = edited + rejected + judged_bad;
  const times = ({ count: found, decision }: { count: number; decision: string }): ReactElement => (
    <a href={to.decision(decision)} title="See the latest case">
      {found === 1 ? "once" : count(found, "time")}
    </a>
  );
  const share = (found: number): ReactElement => (
    <Meter share={found / total} tone="plain" label={`${found} of ${total} overrides`} />
  );
  return (
    <Section
      title="Why people override it"
      aside={
        total > 0 &&
        `Of its last ${count(calls, "call")}: ${number(edited)} edited, ${number(rejected)} rejected, ${number(judged_bad)} judged bad`
      }
    >
      {total === 0 ? (
        <Empty title="No overrides">
          When people edit or reject its calls, the fields and reasons that recur appear here.
        </Empty>
      ) : (
        <div className="columns">
          <div className="card">
            <h3 className="card-head">Fields that people change</h3>
            <ul className="rows">
              {fields.map((each) => (
                <li key={each.field}>
                  <div className="spread">
                    <span>
                      <code>
                        <Text>{each.field}</Text>
                      </code>{" "}
                      {("from" in each || "to" in each) && <Change {...each} />}
                    </span>
                    {times(each)}
                  </div>
                  {share(each.count)}
                </li>
              ))}
              {fields.length === 0 && <li className="muted">Nobody has changed an argument.</li>}
            </ul>
          </div>
          <div className="card">
            <h3 className="card-head">Reasons that they give</h3>
            <ul className="rows">
              {reasons.map((each) => (
                <li key={each.reason}>
                  <div className="spread">
                    <span>
                      <LongText>{each.reason}</LongText>
                    </span>
                    {times(each)}
                  </div>
                  {share(each.count)}
                </li>
              ))}
              {reasons.length === 0 && <li className="muted">Nobody has given a reason.</li>}
            </ul>
          </div>
        </div>
      )}
    </Section>
  );
}
