import { detect } from "./detect.js";
import { READERS } from "./formats.js";
import { unreadable } from "./refusals.js";
import { refuseCopies, TrialRegister } from "./repeats.js";
import { checkUnchanged, openSource, type Source } from "./source.js";
import type { ResultsFile, Trial } from "./trial.js";

export async function readResults(
  paths: string[],
  onTrial: (trial: Trial, file: string) => void,
  options: { onProgress?: (done: number, total: number) => void } = {},
): Promise<ResultsFile[]> {
  const sources: Source[] = [];
  for (const path of paths) sources.push(await openSource(path));
  refuseCopies(sources);
  const total = sources.reduce((sum, { size }) => sum + size, 0);
  const register = new TrialRegister();
  const files: ResultsFile[] = [];
  let before = 0;
  for (const source of sources) {
    const { file, sha256 } = source;
    const format = await detect(source);
    const result: ResultsFile = { file, format, sha256, trials: 0, warnings: [] };
    await READERS[format](source, {
      trial(draft, where) {
        result.trials++;
        onTrial(register.admit(draft, { file, where }), file);
      },
      warn: (sentence) => result.warnings.push(sentence),
      progress: (done) => options.onProgress?.(before + done, total),
    });
    await checkUnchanged(source);
    if (result.trials === 0) throw unreadable({ file }, "The file holds no trials");
    before += source.size;
    files.push(result);
  }
  return files;
}
