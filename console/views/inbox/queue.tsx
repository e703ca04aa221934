import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { setQuery, usePlace } from "../../data/places.js";
import type { List } from "../../data/reads.js";
import { useKeys } from "../../ui/keys.js";
import { Loaded, More } from "../../ui/states.js";
import { Text } from "../../ui/text.js";
import { Ago } from "../../ui/time.js";

/** Where the list and the open item fit side by side. The style sheet has the same figure. */
const SIDE_BY_SIDE = "(min-width: 1000px)";

export interface Summary {
  id: string;
  title: string;
  agent: string;
  time?: string;
  detail: ReactNode;
  badge?: ReactNode;
}

/** An item's turn in front of the reviewer. */
export interface Turn {
  /** Takes it off the list, and opens the next. */
  finish(): void;
}

interface Props<Item> {
  list: List<Item>;
  summaryOf(item: Item): Summary;
  empty: ReactNode;
  children(id: string, listed: Item | undefined, turn: Turn): ReactNode;
}

export function Queue<Item>({ list, ...rest }: Props<Item>): ReactElement {
  return <Loaded read={list}>{(items) => <Panes list={list} items={items} {...rest} />}</Loaded>;
}

/** The open item changes only by the reviewer's own act, so that no key press can land on a call that took its place. */
function Panes<Item>({ list, items, summaryOf, empty, children }: Props<Item> & { items: Item[] }): ReactNode {
  const { steps, query } = usePlace();
  const [open, inInbox] = [query.item, steps[0] === "inbox"];
  const [finished, setFinished] = useState<string[]>([]);

  const rows = items.map((item) => ({ item, ...summaryOf(item) })).filter(({ id }) => !finished.includes(id));
  const at = rows.findIndex(({ id }) => id === open);
  const lastAt = useRef(0);

  const first = rows[0]?.id;

  useEffect(() => {
    if (at >= 0) lastAt.current = at;
  }, [at]);
  useEffect(() => {
    if (open !== undefined || first === undefined || !matchMedia(SIDE_BY_SIDE).matches) return;

    setQuery({ item: first });
  }, [open, first]);
  useEffect(() => {
    if (open === undefined) return;
    document.querySelector('.queue [aria-current="true"]')?.scrollIntoView({ block: "nearest" });

    scrollTo(0, 0);
  }, [open]);

  const nearEnd = at >= 0 && at >= rows.length - 2 && !list.loadingMore && !list.error;
  useEffect(() => {
    if (nearEnd) list.more?.();
  });

  const following = at >= 0 ? rows[at + 1] : (rows[lastAt.current] ?? rows.at(-1));
  const before = rows[(at >= 0 ? at : lastAt.current) - 1];
  const show = (row: { id: string } | undefined): void => {
    // Where the item takes the list's place, Back must lead to the list.
    if (row && !matchMedia(SIDE_BY_SIDE).matches && open === undefined) history.pushState(null, "");
    if (row) setQuery({ item: row.id });
  };
  useKeys({ j: () => (following ? show(following) : list.more?.()), k: () => show(before) });
  const finish = (): void => {
    // The reviewer may have moved on while the answer was on its way.
    const stillOpen = new URLSearchParams(location.hash.split("?")[1]).get("item") === open;
    setFinished((ids) => [...ids.slice(-100), open ?? ""]);
    if (!stillOpen) return;
    setQuery({ item: (following ?? before)?.id });
  };

  if (rows.length === 0 && open === undefined && !list.more) return empty;
  return (
    <div className={open === undefined ? "panes" : "panes open"}>
      <div className="queue">
        <ul aria-label="Waiting">
          {rows.map(({ id, title, agent, time, detail, badge }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={id === open}
                tabIndex={at < 0 || id === open ? 0 : -1}
                onClick={() => show({ id })}
              >
                <span className="spread">
                  <strong>
                    <Text>{title}</Text>
                  </strong>
                  <span className="muted">{time && <Ago time={time} />}</span>
                </span>
                <span className="gist">{detail}</span>
                <span className="spread muted">
                  <Text>{agent}</Text>
                  {badge}
                </span>
              </button>
            </li>
          ))}
        </ul>
        {rows.length === 0 && <p className="muted keys">Nothing else is waiting.</p>}
        <More list={list} />
        <p className="muted keys hotkey">
          <kbd>J</kbd> next <kbd>K</kbd> previous{" "}
          {inInbox && (
            <>
              <kbd>1–5</kbd> queues
            </>
          )}
        </p>
      </div>
      {open !== undefined && (
        <div className="pane" key={open}>
          {children(open, rows[at]?.item, { finish })}
        </div>
      )}
    </div>
  );
}
