import { Menu } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { useLiveUpdates, useOutOfDate } from "../data/live.js";
import { to, usePlace } from "../data/places.js";
import { Button } from "../ui/button.js";
import { Notice } from "../ui/notice.js";
import { Toasts } from "../ui/toasts.js";
import { Sidebar } from "./sidebar.js";
import { CrashGuard, viewAt } from "./views.js";

export function Frame(): ReactElement {
  const place = usePlace();
  const connected = useLiveUpdates();
  const outOfDate = useOutOfDate();
  const path = JSON.stringify(place.steps);
  const [menuOpenAt, setMenuOpenAt] = useState<string | null>(null);
  const menuOpen = menuOpenAt === path;
  const main = useRef<HTMLElement>(null);
  // A new view starts at its top, and a keyboard or screen reader starts there with it.
  useEffect(() => {
    if (path && !main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
    setMenuOpenAt(null);
  }, [path]);

  return (
    <div className={menuOpen ? "frame menu-open" : "frame"}>
      <header className="masthead">
        <a className="brand" href={to.ladder()}>
          <img src="./favicon.svg" alt="" width="20" height="20" />
          Rungs
        </a>
        <Button
          look="quiet"
          aria-label="Menu"
          aria-expanded={menuOpen}
          onClick={() => setMenuOpenAt(menuOpen ? null : path)}
        >
          <Menu />
        </Button>
      </header>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        {(outOfDate || !connected) && (
          <Notice tone="warn" urgent>
            The server is not answering, so this may be out of date. Trying again.
          </Notice>
        )}
        <CrashGuard key={path}>{viewAt(place)}</CrashGuard>
      </main>
      <Toasts />
    </div>
  );
}
