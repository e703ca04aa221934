import { type ReactElement, useEffect, useState } from "react";
import { serverNow } from "../data/http.js";
import { ago, countdown, exactTime } from "../words/figures.js";

export function useNow(every_ms = 30_000): number {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    const timer = setInterval(() => setNow(serverNow()), every_ms);
    return () => clearInterval(timer);
  }, [every_ms]);
  return now;
}

export function Ago({ time }: { time: string }): ReactElement {
  return (
    <time dateTime={time} title={exactTime(time)}>
      {ago(Date.parse(time), useNow())}
    </time>
  );
}

export function Countdown({ until, before, over }: { until: string; before: string; over: string }): ReactElement {
  const left = Date.parse(until) - useNow(1000);
  return (
    <time role="timer" dateTime={until} title={exactTime(until)}>
      {left > 0 ? `${before} ${countdown(left)}` : over}
    </time>
  );
}
