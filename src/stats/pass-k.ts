/** C(good, k) / C(trials, k) for k = 1 to `trials`: the chance that k trials drawn without replacement all pass. */
export function allPass(good: number, trials: number): number[] {
  let chance = 1;
  return Array.from({ length: trials }, (_, drawn) => {
    chance *= Math.max(0, good - drawn) / (trials - drawn);
    return chance;
  });
}

/** Likewise, the chance that at least one of them passes. */
export function anyPasses(good: number, trials: number): number[] {
  return allPass(trials - good, trials).map((chance) => 1 - chance);
}
