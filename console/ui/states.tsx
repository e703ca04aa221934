import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { hasCode } from "../data/cache.js";
import type { List } from "../data/reads.js";
import { Button } from "./button.js";
import { Failure } from "./notice.js";
import { Sentence } from "./text.js";

export function Loading(): ReactElement {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** Says what to do about there being nothing. */
export function Empty({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <p>{typeof children === "string" ? <Sentence>{children}</Sentence> : children}</p>
    </div>
  );
}

interface LoadedProps<Data> {
  read: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch(): unknown };
  children(data: Data): ReactNode;
}

/** What has been read stays in view when a later read fails. The shell then says that it may be out of date. */
export function Loaded<Data>({ read: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  if (data !== undefined) return children(data);
  if (!error) return <Loading />;
  if (hasCode(error, "forbidden"))
    return <Empty title="You cannot see this">{`${error.message} Ask an admin if you need to.`}</Empty>;
  if (hasCode(error, "not_found")) return <Empty title="Not found">{error.message}</Empty>;
  return <Failure error={error} action={<Button onClick={refetch}>Try again</Button>} />;
}

export function Listed<Item>({
  list,
  empty,
  children,
}: {
  list: List<Item>;
  empty: ReactNode;
  children(items: Item[]): ReactNode;
}): ReactElement {
  return (
    <Loaded read={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : list.more ? <p className="muted">Nothing so far.</p> : empty}
          <More list={list} />
        </>
      )}
    </Loaded>
  );
}

export function More({ list: { more, loadingMore, data } }: { list: List<unknown> }): ReactElement | null {
  return (
    more && (
      <div className="more">
        <Button onClick={more} disabled={loadingMore}>
          {data?.length ? "Show more" : "Search further"}
        </Button>
      </div>
    )
  );
}
