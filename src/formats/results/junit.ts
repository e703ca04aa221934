import { quoted } from "../../policy/wording.js";
import { parseDecimal } from "../decimal.js";
import { foldName } from "../names.js";
import { labelsOf } from "./labels.js";
import type { Draft, Sink } from "./reader.js";
import { unreadable } from "./refusals.js";
import { bytesOf, type Source } from "./source.js";
import type { TrialOutcome } from "./trial.js";
import { copyOf, digestOf, millisecondsOf, momentOf, noteOf } from "./values.js";
import { streamXml, type XmlHandler } from "./xml-stream.js";

type Attributes = Record<string, string | undefined>;

/** A suite or a test case, while it is open. */
interface Scope {
  element: string;
  attributes: Attributes;
  line: number;
  properties: Attributes;
  faults: Fault[];
  cases: number;
}

interface Fault {
  element: string;
  outcome: TrialOutcome;
  attributes: Attributes;
  text: string;
}

const SCOPES = new Set(["testsuites", "testsuite", "testcase"]);
const FAULTS = new Map<string, TrialOutcome>([
  ...["failure", "flakyFailure", "rerunFailure"].map((name) => [name, "bad"] as const),
  ...["error", "flakyError", "rerunError", "skipped"].map((name) => [name, "error"] as const),
]);
const PROPERTIES = new Set([
  ...["task", "agent", "version", "model", "provider", "prompt"],
  ...["action", "severity", "trace_id", "policy_version"],
]);

export function readJunit(source: Source, sink: Sink): Promise<void> {
  return streamXml(source.file, bytesOf(source, sink.progress), "testcase", new Report(source.file, sink));
}

class Report implements XmlHandler {
  private readonly scopes: Scope[] = [];
  private fault: Fault | null = null;

  constructor(
    private readonly file: string,
    private readonly sink: Sink,
  ) {}

  open(element: string, attributes: Attributes, line: number): void {
    const scope = this.scopes.at(-1);
    const outcome = FAULTS.get(element);
    if (SCOPES.has(element)) this.scopes.push({ element, attributes, line, properties: {}, faults: [], cases: 0 });
    else if (!scope) {
      throw unreadable({ file: this.file, line }, `This XML is no JUnit report: its root is ${quoted(element)}`);
    } else if (outcome) {
      this.fault = { element, outcome, attributes, text: "" };
      scope.faults.push(this.fault);
    } else if (element === "property") {
      const name = (attributes.name ?? "").toLowerCase();
      if (PROPERTIES.has(name) && attributes.value) scope.properties[name] = copyOf(attributes.value);
    }
  }

  text(text: string): void {
    if (this.fault) this.fault.text += text;
  }

  close(element: string): void {
    if (FAULTS.has(element)) this.fault = null;
    const scope = SCOPES.has(element) ? this.scopes.pop() : undefined;
    if (!scope) return;
    // A suite that broke outside its tests counts as one more, or the break would not show.
    if (element !== "testcase" && scope.faults.length === 0) return;
    const suite = this.scopes.at(-1);
    const place = suite ? suite.cases++ : 0;
    const shared = describe(scope, this.scopes);
    for (const [attempt, verdict] of attemptsOf(scope).entries()) {
      const labels = labelsOf(shared.system, verdict.outcome);
      this.sink.trial({ ...shared, ...verdict, ...labels, id: idOf(suite, [place, attempt]) }, `line ${scope.line}`);
    }
  }
}

function describe(test: Scope, around: Scope[]): Omit<Draft, "outcome"> {
  const { classname, name, time } = test.attributes;
  const properties: Attributes = Object.assign({}, ...[...around, test].map((scope) => scope.properties));
  const suites = around.flatMap(({ element, attributes }) => (element === "testsuite" && attributes.name) || []);
  const named = !name || !classname || name.startsWith(classname) ? name || classname : `${classname}.${name}`;
  return {
    system: properties,
    suite: properties.task ? null : copyOf(suites.filter((suite) => !named?.startsWith(suite)).join(" / ")),
    task: properties.task ?? copyOf(named || "(unnamed)"),
    latency_ms: time ? millisecondsOf(secondsOf(time)) : null,
    time: momentOf([...around, test].findLast(({ attributes }) => attributes.timestamp)?.attributes.timestamp),
  };
}

/** Some runners write the time in their locale, and then with three decimals: 1,250 is never thousands. */
function secondsOf(time: string): number | null {
  return parseDecimal("time", time.trim().replace(/^([+-]?\d+),(\d+)$/, "$1.$2"));
}

/** Only a time finer than a second tells one run from every other. */
function idOf(suite: Scope | undefined, place: number[]): string | null {
  const { timestamp, hostname } = suite?.attributes ?? {};
  return /:\d\d\.0*[1-9]/.test(timestamp ?? "") ? digestOf([timestamp, hostname, place]) : null;
}

/** A runner that retries keeps the other attempts in the test case. Each is a trial, so that a flaky test shows. */
function attemptsOf({ faults, attributes }: Scope): Pick<Draft, "outcome" | "note" | "defect">[] {
  const retried = faults.filter(({ element }) => /^(flaky|rerun)/.test(element));
  const own = faults.filter(({ element }) => !/^(flaky|rerun)/.test(element));
  const fault = own.find(({ outcome }) => outcome === "bad") ?? own[0];
  return [...retried.map(verdictOf), fault ? verdictOf(fault) : byStatus(attributes)];
}

function verdictOf({ element, outcome, attributes, text }: Fault): Pick<Draft, "outcome" | "note" | "defect"> {
  const defect = element === "skipped" ? element : noteOf(attributes.type);
  return { outcome, defect, note: noteOf(attributes.message) ?? noteOf(text) };
}

/** GoogleTest and CTest say in an attribute that a test did not run. */
function byStatus({ status = "", result = "" }: Attributes): Pick<Draft, "outcome" | "defect"> {
  const words = foldName(`${status} ${result}`);
  if (/\bfail/.test(words)) return { outcome: "bad" };
  if (/\berror/.test(words)) return { outcome: "error" };
  if (/\b(notrun|skip|disabled|suppressed|ignored|pending)/.test(words)) return { outcome: "error", defect: "skipped" };
  return { outcome: "good" };
}
