/** How long a reply asks to be left alone. The header gives seconds or a date. Null if it is absent, or is neither. */
export function retryAfterMs(headers: Headers): number | null {
  const value = headers.get("retry-after") ?? "";
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? null : Math.max(0, Math.ceil(ms));
}
