const [QUOTE, BACKSLASH] = Buffer.from('"\\');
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
    let { inString, escaped, rest } = this;
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (inString) {
        if (escaped) escaped = false;
        else if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (rest !== "") {
        if (byte !== rest.charCodeAt(0)) pieces.push(NOT_JSON);
        rest = rest.slice(1);
        from = at + 1;
      } else if (byte === QUOTE) {
        inString = true;
      } else if (byte >= 0x49 && byte <= 0x4e) {
        const word = WORDS.get(byte);
        if (!word) continue;
        pieces.push(chunk.subarray(from, at), word.json);
        rest = word.rest;
        from = at + 1;
      }
    }
    Object.assign(this, { inString, escaped, rest });
    return from === 0 ? chunk : Buffer.concat([...pieces, chunk.subarray(from)]);
  }
}
