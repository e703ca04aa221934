import { X } from "lucide-react";
import { type ReactElement, useSyncExternalStore } from "react";
import { Button } from "./button.js";
import { Sentence } from "./text.js";

const SHOWN_MS = 7000;

type Toast = { message: string; link?: [label: string, href: string] };

let current: Toast | null = null;
let timer: number | undefined;
const changes = new EventTarget();

function show(toast: Toast | null): void {
  current = toast;
  clearTimeout(timer);
  if (toast) timer = setTimeout(() => show(null), SHOWN_MS);
  changes.dispatchEvent(new Event("change"));
}

/** Confirms what was just done. Anything that must be read belongs in the page. */
export function toast(message: string, link?: Toast["link"]): void {
  show({ message, link });
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

export function Toasts(): ReactElement {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className="toast">
          <Sentence>{shown.message}</Sentence>
          {shown.link && <a href={shown.link[1]}>{shown.link[0]}</a>}
          <Button look="quiet" aria-label="Dismiss" onClick={() => show(null)}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
