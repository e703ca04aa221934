/** Runs at most `size` jobs at once, in the order in which they came. */
export function slots(size: number) {
  const waiting: (() => void)[] = [];
  let free = size;
  return async <T>(job: () => Promise<T>): Promise<T> => {
    if (free > 0) free -= 1;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free += 1;
    }
  };
}
