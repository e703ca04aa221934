const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

export function number(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Never rounds to all or to none what is not. */
export function percent(rate: number): string {
  const rounded = Math.round(rate * 1000) / 10;
  return `${rate > 0 && rate < 1 ? Math.min(Math.max(rounded, 0.1), 99.9) : rounded}%`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function duration(ms: number): string {
  if (ms < 10 * SECOND) return `${Math.round(Math.max(0, ms) / 100) / 10} s`;
  if (ms < 2 * MINUTE) return `${Math.round(ms / SECOND)} s`;
  if (ms < 2 * HOUR) return `${Math.round(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.round(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`;
}

export function countdown(ms: number): string {
  const seconds = Math.ceil(ms / SECOND);
  return ms >= HOUR ? duration(ms) : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function ago(time: number, now: number): string {
  const elapsed = now - time;
  if (elapsed < MINUTE) return "just now";
  if (elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)} min ago`;
  if (elapsed < DAY) return `${Math.floor(elapsed / HOUR)} h ago`;
  return elapsed < 7 * DAY ? `${count(Math.floor(elapsed / DAY), "day")} ago` : date(time);
}

const DATE = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
const DATE_AND_YEAR = new Intl.DateTimeFormat("en", { dateStyle: "medium" });

export function date(time: number): string {
  return (new Date(time).getFullYear() === new Date().getFullYear() ? DATE : DATE_AND_YEAR).format(time);
}

/** In UTC, like the ledger, so that it reads the same on paper anywhere. */
export function exactTime(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;
}

/** When something that is `days` away will be, as a person would say it. */
export function aboutWhen(days: number, now: number): string {
  const then = new Date(now + days * DAY);
  const nights = Math.round((new Date(then).setHours(12, 0, 0, 0) - new Date(now).setHours(12, 0, 0, 0)) / DAY);
  if (nights < 2) return nights === 0 ? "perhaps today" : "perhaps tomorrow";
  if (nights > 365) return "over a year at this pace";
  return `about ${nights < 7 ? then.toLocaleDateString("en", { weekday: "long" }) : date(then.getTime())}`;
}
