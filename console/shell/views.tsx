import { Component, lazy, type ReactElement, type ReactNode, Suspense } from "react";
import { type Place, to } from "../data/places.js";
import { Button } from "../ui/button.js";
import { Failure } from "../ui/notice.js";
import { Page } from "../ui/page.js";
import { Empty, Loading } from "../ui/states.js";
import { ActionPage } from "../views/action/page.js";
import { ResultPage } from "../views/board/result.js";
import { Results } from "../views/board/results.js";
import { ChallengePage } from "../views/challenges/challenge.js";
import { Challenges } from "../views/challenges/challenges.js";
import { CyclePage } from "../views/cycles/cycle.js";
import { Cycles } from "../views/cycles/cycles.js";
import { Inbox } from "../views/inbox/inbox.js";
import { Judges } from "../views/judges/judges.js";
import { ScorerPage } from "../views/judges/scorer.js";
import { Labelling } from "../views/labelling/labelling.js";
import { Ladder } from "../views/ladder/ladder.js";
import { DecisionPage } from "../views/log/decision.js";
import { Log } from "../views/log/log.js";
import { RunPage } from "../views/log/run.js";
import { PolicyPage } from "../views/policy/page.js";
import { ReceiptPage } from "../views/receipts/receipt.js";
import { Receipts } from "../views/receipts/receipts.js";
import { Reviewers } from "../views/reviewers/reviewers.js";
import { Tokens } from "../views/tokens/tokens.js";

const ScorecardPage = lazy(async () => ({ default: (await import("../views/scorecard/page.js")).ScorecardPage }));

export function viewAt({ steps: [first = "", id, name, version] }: Place): ReactElement {
  if (first === "") return <Ladder />;
  if (first === "actions" && id && name && version) return <ActionPage agent={id} action={name} version={version} />;
  if (first === "inbox") return <Inbox queue={id} />;
  if (first === "reviewers") return <Reviewers />;
  if (first === "scorecard")
    return (
      <Suspense fallback={<Loading />}>
        <ScorecardPage />
      </Suspense>
    );
  if (first === "cycles") return id ? <CyclePage id={id} /> : <Cycles />;
  if (first === "judges") return id && name ? <ScorerPage of={id} name={name} /> : <Judges />;
  if (first === "labelling") return <Labelling challenge={id} />;
  if (first === "challenges") return id ? <ChallengePage id={id} /> : <Challenges />;
  if (first === "log") return id ? <DecisionPage id={id} /> : <Log />;
  if (first === "runs" && id && name) return <RunPage agent={id} run={name} />;
  if (first === "receipts") return id ? <ReceiptPage id={id} /> : <Receipts />;
  if (first === "board") return id ? <ResultPage id={id} /> : <Results />;
  if (first === "policy") return <PolicyPage version={id === undefined ? undefined : Number(id)} />;
  if (first === "tokens") return <Tokens />;
  if (first === "sign-in") return <Loading />;
  return (
    <Page title="Not found">
      <Empty title="The console has no such page">
        Check the address, or go to <a href={to.ladder()}>the ladder</a>.
      </Empty>
    </Page>
  );
}

/** A view that cannot be drawn must not take with it the way to the others, and so to Stop. */
export class CrashGuard extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <Page title="Something went wrong">
        <Failure
          error="This page could not be drawn. If the server was upgraded, reloading mends it."
          action={<Button onClick={() => location.reload()}>Reload</Button>}
        />
      </Page>
    );
  }
}
