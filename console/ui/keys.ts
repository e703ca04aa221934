import { useEffect, useEffectEvent } from "react";

/** Single keys, which do nothing while someone types or a dialog is open. A key that is held down acts once. */
export function useKeys(handlers: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, form");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const handler = document.querySelector("dialog[open]") ? undefined : handlers[event.key.toLowerCase()];
    if (!handler) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
