import { createHmac, createSecretKey, type KeyObject } from "node:crypto";

/** Hashes under the ledger's secret, which no event holds: without it they can be neither predicted nor reversed. */
export class KeyedHash {
  readonly #key: KeyObject;

  constructor(secretHex: string) {
    this.#key = createSecretKey(secretHex, "hex");
  }

  fingerprint(purpose: string, text: string): string {
    return this.#digest(purpose, text).toString("base64url", 0, 18);
  }

  /** A number in [0, 1), always the same for the same text. */
  draw(purpose: string, text: string): number {
    return this.#digest(purpose, text).readUIntBE(0, 6) / 2 ** 48;
  }

  #digest(purpose: string, text: string): Buffer {
    return createHmac("sha256", this.#key).update(`${purpose}\n${text}`).digest();
  }
}
