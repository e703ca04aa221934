import { useMutation } from "@tanstack/react-query";
import {
  ChartNoAxesColumnIncreasing,
  ClipboardList,
  FileCode,
  FlaskConical,
  Inbox,
  KeyRound,
  List,
  LogOut,
  type LucideIcon,
  Monitor,
  Moon,
  ReceiptText,
  Repeat,
  Scale,
  Sun,
  Swords,
  Tags,
  Users,
} from "lucide-react";
import { type ReactElement, useState } from "react";
import { cache, SESSION_KEY } from "../data/cache.js";
import { session } from "../data/http.js";
import { useIdentity } from "../data/identity.js";
import { to, usePlace } from "../data/places.js";
import { useLabelsWaiting, useOpenChallenges, useQueueSizes } from "../data/reads.js";
import { Button } from "../ui/button.js";
import { Text } from "../ui/text.js";
import { toast } from "../ui/toasts.js";
import { capital, number } from "../words/figures.js";
import { applyTheme, storedTheme, THEMES } from "./theme.js";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

export function Sidebar(): ReactElement {
  const { name, role, agents } = useIdentity();
  const [first = ""] = usePlace().steps;
  const sizes = useQueueSizes().data;
  const challenges = useOpenChallenges();
  const waiting: Record<string, number> = {
    Inbox: sizes ? sizes.held + sizes.plans : 0,
    Labelling: challenges.reduce((sum, { pairs }) => sum + pairs.unjudged, useLabelsWaiting()),
    Challenges: challenges.filter(({ status }) => status === "ready").length,
  };
  const link = (label: string, Icon: LucideIcon, href: string, ...under: string[]): ReactElement => (
    <a href={href} aria-current={under.includes(first) ? "page" : undefined}>
      <Icon />
      {label}
      {waiting[label] ? <span className="tally">{number(waiting[label])}</span> : null}
    </a>
  );
  const signOut = useMutation({
    mutationFn: session.end,
    onSuccess: (ended) => cache.setQueryData(SESSION_KEY, ended),
    onError: ({ message }) => toast(`You are still signed in. ${message}`),
  });
  return (
    <aside className="sidebar">
      <nav aria-label="Main">
        {link("Ladder", ChartNoAxesColumnIncreasing, to.ladder(), "", "actions")}
        {link("Inbox", Inbox, to.inbox(), "inbox")}
        {role !== "evaluator" && link("Reviewers", Users, to.reviewers(), "reviewers")}
        {link("Scorecard", ClipboardList, to.scorecard(), "scorecard")}
        <span className="group">Evals</span>
        {link("Cycles", Repeat, to.cycles(), "cycles")}
        {link("Judges", Scale, to.judges(), "judges")}
        {link("Labelling", Tags, to.labelling(), "labelling")}
        {link("Challenges", Swords, to.challenges(), "challenges")}
        <span className="group">Records</span>
        {link("Decisions", List, to.log(), "log", "runs")}
        {link("Receipts", ReceiptText, to.receipts(), "receipts")}
        {link("Board results", FlaskConical, to.results(), "board")}
        {!agents && (
          <>
            <span className="group">Settings</span>
            {link("Policy", FileCode, to.policy(), "policy")}
            {(role === "admin" || role === "auditor") && link("Tokens", KeyRound, to.tokens(), "tokens")}
          </>
        )}
      </nav>
      <div className="account">
        <div>
          <Text>{name}</Text>
          <span className="muted">
            {capital(role)}
            {agents && <Text>{` of ${agents.join(", ")}`}</Text>}
          </span>
        </div>
        <ThemeButton />
        <Button look="quiet" aria-label="Sign out" title="Sign out" onClick={() => signOut.mutate()}>
          <LogOut />
        </Button>
      </div>
    </aside>
  );
}

function ThemeButton(): ReactElement {
  const [theme, setTheme] = useState(storedTheme);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? "system";
  const Icon = THEME_ICONS[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  return (
    <Button
      look="quiet"
      aria-label={label}
      title={label}
      onClick={() => {
        applyTheme(next);
        setTheme(next);
      }}
    >
      <Icon />
    </Button>
  );
}
