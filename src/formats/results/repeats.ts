import { quoted } from "../../policy/wording.js";
import { refusal } from "../faults.js";
import { completed, type Draft } from "./reader.js";
import type { Source } from "./source.js";
import type { Trial } from "./trial.js";

export function refuseCopies(sources: Source[]): void {
  const files = new Map<string, string>();
  for (const { file, sha256 } of sources) {
    const first = files.get(sha256);
    files.set(sha256, file);
    if (first === undefined) continue;
    const message = first === file ? "The file is given twice" : `The file has the same bytes as ${first}`;
    throw refusal([{ file, message, fix: "Give it once, or its trials would count twice." }]);
  }
}

interface Sighting {
  file: string;
  where: string;
}

interface TaskRecord {
  /** The file being read, and how many of its trials of this task have come. */
  file: string;
  count: number;
  names: Map<string, Sighting>;
  ids: Map<string, Sighting>;
}

/** Numbers the trials that have no name, and refuses one that was seen before. */
export class TrialRegister {
  /** For each file, an earlier one whose trials have the same names and no id to tell them apart. */
  private readonly overlaps = new Map<string, string>();
  private readonly tasks = new Map<string, TaskRecord>();

  admit(draft: Draft, sighting: Sighting): Trial {
    const { file } = sighting;
    const trial = completed(draft, "");
    const key = JSON.stringify([...Object.values(trial.system), trial.suite, trial.task]);
    const task = this.tasks.get(key) ?? { file, count: 0, names: new Map(), ids: new Map() };
    this.tasks.set(key, task);
    task.count = task.file === file ? task.count + 1 : 1;
    task.file = file;
    trial.trial = draft.trial ?? String(task.count);

    const namesake = task.names.get(trial.trial);
    const twin = namesake?.file === file && trial.id === null ? namesake : task.ids.get(trial.id ?? "");
    if (twin) {
      const first = twin.file === file ? twin.where : `${twin.where} of ${twin.file}`;
      const message = `Trial ${quoted(trial.trial)} of task ${quoted(trial.task)}, at ${sighting.where}, is also at ${first}`;
      throw refusal([{ file, message, fix: "Give each trial once, or it would count twice." }]);
    }
    if (namesake && namesake.file !== file && trial.id === null && draft.trial !== undefined)
      this.overlaps.set(file, namesake.file);
    task.names.set(trial.trial, sighting);
    if (trial.id !== null) task.ids.set(trial.id, sighting);
    return trial;
  }

  warningsOn(file: string): string[] {
    const earlier = this.overlaps.get(file);
    if (earlier === undefined) return [];
    return [`Some trials are named as in ${earlier}, with no id to tell a repeat from a copy. They count as repeats.`];
  }
}
