const NEWLINE = 10;

/** Returns what to feed a stream's chunks to. A line over `limit` bytes is reported once, as null, and is never kept. */
export function lineSplitter(limit: number, onLine: (line: Buffer | null) => void): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer): void => {
    if (size > limit) return;
    size += part.length;
    parts.push(part);
    if (size <= limit) return;
    parts = [];
    onLine(null);
  };
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      const line = size > limit ? null : Buffer.concat(parts);
      parts = [];
      size = 0;
      start = end + 1;
      if (line) onLine(line);
    }
    if (start < chunk.length) keep(chunk.subarray(start));
  };
}
