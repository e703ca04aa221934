import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { decompress } from "fzstd";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { messageOf } from "../../api/errors.js";
import { printable, shortened } from "../../policy/wording.js";
import { refusal } from "../faults.js";
import { type Found, JsonScanner } from "./json-stream.js";
import { ANY_ARCHIVE_BYTES, MAX_INFLATION, MAX_TRIAL_BYTES, mebibytes } from "./limits.js";
import { tooLarge, unreadable } from "./refusals.js";
import type { Source } from "./source.js";

const ZSTANDARD = 93;

/** A zip archive of JSON files. Nothing is inflated past the size that its directory states. */
export class JsonArchive {
  private constructor(
    private readonly file: string,
    private readonly zip: ZipFile,
    /** By name. Of two with one name, the later replaces the earlier. */
    readonly members: Map<string, Entry>,
  ) {}

  static async open({ file, size }: Source): Promise<JsonArchive> {
    const members = new Map<string, Entry>();
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(file, { autoClose: false });
      for await (const entry of zip.eachEntry()) members.set(entry.fileName, entry);
    } catch (error) {
      zip?.close();
      const message = `The zip archive is cut short or damaged: its directory, before byte ${size}, cannot be read`;
      throw unreadable({ file }, message, error);
    }
    const inflated = [...members.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    const limit = Math.max(ANY_ARCHIVE_BYTES, MAX_INFLATION * size);
    if (inflated <= limit) return new JsonArchive(file, zip, members);
    zip.close();
    const message = `The archive inflates to ${mebibytes(inflated)}, past the limit of ${mebibytes(limit)} for its size`;
    throw refusal([{ file, message, fix: "If you trust it, convert it to JSON with `inspect log convert`." }]);
  }

  async read(entry: Entry): Promise<Found> {
    const name = printable(shortened(entry.fileName, 100));
    if (Math.max(entry.uncompressedSize, entry.compressedSize) > MAX_TRIAL_BYTES) {
      throw tooLarge({ file: this.file }, `The member ${name}`);
    }
    const bytes = await this.inflate(entry).catch((error) => {
      throw unreadable({ file: this.file }, `The member ${name} is damaged (${messageOf(error)})`, error);
    });
    const file = `${this.file} (${name})`;
    const scanner = new JsonScanner(file, [""]);
    const [found] = [...scanner.write(bytes), ...scanner.end()];
    return found ?? { file, path: [], value: undefined };
  }

  close(): void {
    this.zip.close();
  }

  private async inflate(entry: Entry): Promise<Buffer> {
    const isZstandard = entry.compressionMethod === ZSTANDARD;
    // `decodeFileData: true` would not inflate: the library wants it left out.
    let bytes = await buffer(await this.zip.openReadStreamPromise(entry, isZstandard ? { decodeFileData: false } : {}));
    if (isZstandard) {
      // Given a buffer, the library allocates nothing, whatever window the frame asks for.
      const room = Buffer.alloc(entry.uncompressedSize);
      decompress(bytes, room);
      bytes = room;
    }
    if (crc32(bytes) !== entry.crc32) throw new Error("wrong checksum");
    return bytes;
  }
}
