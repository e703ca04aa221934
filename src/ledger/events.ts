/** A kind of event. `Facts` are permanent. `Content` can be erased, so no projection may depend on it. */
export interface EventType<Facts, Content = null> {
  readonly name: string;
  readonly version: number;
  /** The stream that the event can be looked up by, if any. */
  streamOf(facts: Facts): string | null;
  /** Never set: it only carries the type. */
  readonly content?: Content;
}

/** The highest version of any event that this build can read. */
export const EVENT_VERSION = 1;

export function eventType<Facts, Content = null>(
  name: string,
  streamOf: (facts: Facts) => string | null = () => null,
): EventType<Facts, Content> {
  return { name, version: 1, streamOf };
}

export interface LedgerEvent<Facts = unknown> {
  seq: number;
  time: number;
  type: string;
  version: number;
  facts: Facts;
}

export function isEvent<Facts>(type: EventType<Facts, unknown>, event: LedgerEvent): event is LedgerEvent<Facts> {
  return event.type === type.name;
}

/** Joins names into one key. Names hold no control characters, so different lists give different keys. */
export function joinKey(...parts: (string | number)[]): string {
  return parts.join("\u001f");
}

/** Lists the events whose content is gone, so that a verifier can tell erasure from loss. */
export const CONTENT_ERASED = eventType<{ events: number[]; by: string }>("content.erased");
