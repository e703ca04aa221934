import { SaxesParser } from "saxes";
import { RungsError } from "../../api/errors.js";
import { printable, shortened } from "../../policy/wording.js";
import { refusal } from "../faults.js";
import { MAX_DEPTH, MAX_TRIAL_BYTES } from "./limits.js";
import { type Place, TOO_DEEP, tooLarge, unreadable } from "./refusals.js";
import type { Bytes } from "./source.js";

export interface XmlHandler {
  open(name: string, attributes: Record<string, string>, line: number): void;
  text(text: string): void;
  close(name: string): void;
}

/** `record` names the element that is held to the size of one trial. No entity that a document declares is expanded. */
export async function streamXml(file: string, bytes: Bytes, record: string, handler: XmlHandler): Promise<void> {
  const parser = new SaxesParser();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const place = (): Place => ({ file, line: parser.line });
  const open: string[] = [];
  let since = 0;
  let ended = false;
  const mark = (): void => {
    if (!open.includes(record)) since = parser.position;
  };
  parser.on("opentag", ({ name, attributes }) => {
    mark();
    if (open.push(name) > MAX_DEPTH) throw refusal([{ ...place(), ...TOO_DEEP }]);
    handler.open(name, attributes, parser.line);
  });
  parser.on("closetag", ({ name }) => {
    open.pop();
    mark();
    handler.close(name);
  });
  parser.on("text", (text) => handler.text(text));
  parser.on("cdata", (text) => handler.text(text));
  parser.on("error", (error) => {
    const reason = printable(shortened(error.message.replace(/^\d+:\d+: |\.$/g, ""), 100));
    throw unreadable(
      place(),
      `The XML is ${ended ? "cut short" : "damaged"} at column ${parser.column} (${reason})`,
      error,
    );
  });

  let read = 0;
  try {
    for await (const chunk of bytes) {
      const text = decoder.decode(chunk, { stream: true });
      parser.write(text);
      read += text.length;
      if (read - since > MAX_TRIAL_BYTES) throw tooLarge(place(), "The element");
    }
  } catch (error) {
    if (error instanceof RungsError || (error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA")
      throw error;
    throw unreadable({ file }, "The text is not UTF-8", error);
  }
  ended = true;
  parser.close();
}
