const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NOT_JSON = Buffer.from("?");

/** By their first byte. */
const WORDS = new Map([
  [0x4e, { rest: "aN", json: Buffer.from("null") }],
  [0x49, { rest: "nfinity", json: Buffer.from("1e999") }],
]);

/** Python writes NaN and Infinity into JSON, which has neither. Inspect does so for a sample that it left unscored. */
export class PythonNumbers {
  private inString = false;
  private escaped = false;
  /** What is still to come of the word being replaced. */
  private rest = "";

  asJson(chunk: Buffer): Buffer {
    const pieces: Buffer[] = [];
    let from = 0;
    for (let at = this.inString ? this.pastString(chunk, 0) : 0; at < chunk.length; ) {
      const byte = chunk[at++] as number;
      if (this.rest.length > 0) {
        if (byte !== this.rest.charCodeAt(0)) pieces.push(NOT_JSON);
        this.rest = this.rest.slice(1);
        from = at;
      } else if (byte === QUOTE) {
        at = this.pastString(chunk, at);
      } else if (byte >= 0x49 && byte <= 0x4e) {
        const word = WORDS.get(byte);
        if (!word) continue;
        pieces.push(chunk.subarray(from, at - 1), word.json);
        this.rest = word.rest;
        from = at;
      }
    }
    return from === 0 ? chunk : Buffer.concat([...pieces, chunk.subarray(from)]);
  }

  /** Most of a file is text, so this leaps from quote to quote. */
  private pastString(chunk: Buffer, start: number): number {
    for (let from = start + Number(this.escaped); from <= chunk.length; ) {
      const quote = chunk.indexOf(QUOTE, from);
      const end = quote === -1 ? chunk.length : quote;
      let slashes = 0;
      while (end - slashes > from && chunk[end - slashes - 1] === BACKSLASH) slashes++;
      this.escaped = quote === -1 && slashes % 2 === 1;
      this.inString = quote === -1 || slashes % 2 === 1;
      from = end + 1;
      if (!this.inString) return from;
    }
    return chunk.length;
  }
}
