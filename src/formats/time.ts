import type { RungsError } from "../api/errors.js";
import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";

/** A date in numbers such as 04/03/26, read day first, month first and year first. NaN where that is impossible. */
export type Readings = [dayFirst: number, monthFirst: number, yearFirst: number];

const MAX_TIME_LENGTH = 100;
const DAY_MS = 86_400_000;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const ISO_FIX = "Write it as 2026-03-04 or 2026-03-04T09:30:00Z.";

const PLAIN_ISO = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{3,9})?(?:Z|[+-]00:00)?$/;
const EPOCH_SECONDS = /^\d{9,10}(?:\.\d+)?$/;
const EPOCH_MILLISECONDS = /^\d{13}(?:\.\d+)?$/;
const SPREADSHEET_DAYS = /^\d{5}(?:[.,]\d+)?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?|$)/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const YEAR_FIRST = /^(\d{4})[-/.] ?(\d\d?|[a-z]{3,9})[-/.] ?(\d\d?)(?!\d)\.?/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?![\d:])\.?/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d(?![\d:]))/;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d(?![\d:]))/;
const CLOCK = /^(?:t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?= ?[ap]))(?: ?([ap])\.?m\.?)?/;
const ZONE = /^ ?(?:z|utc|gmt)?(?: ?([+-])(\d\d?)(?::?(\d\d))?(?: \(.*\)| [a-z]{3,5}|\[.*\])?)?$/;

/** Milliseconds since 1970. A time without a zone is UTC. A date that could mean two days is refused. */
export function parseTime(text: string): number {
  const time = readTime(text.trim());
  if (typeof time === "number") return time;
  const [only, other] = distinct(time);
  if (only === undefined || other !== undefined) throw ambiguity(text, time);
  return only;
}

/** Like `parseTime`, but leaves the order of day and month to the caller. At least one reading is possible. */
export function readTime(text: string): number | Readings {
  const time = PLAIN_ISO.test(text) ? plainIso(text) : anySpelling(text);
  if (typeof time === "number" ? Number.isNaN(time) : time.every(Number.isNaN)) {
    throw fault(`${quoted(text)} is not a date and time that exists`, "Check its month, day and hour.");
  }
  return time;
}

export function distinct(readings: readonly number[]): number[] {
  return [...new Set(readings.filter((time) => !Number.isNaN(time)))];
}

export function ambiguity(text: string, readings: readonly number[]): RungsError {
  const days = distinct(readings).map((time) => new Date(time).toISOString().slice(0, 10));
  return fault(`The date ${quoted(text)} is ambiguous: it could be ${days.join(" or ")}`, ISO_FIX);
}

/** The spelling of nearly every large file, read by position. */
function plainIso(text: string): number {
  const day = startOfDay(twoDigits(text, 0) * 100 + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
  const milliseconds = text[19] === "." ? twoDigits(text, 20) * 10 + text.charCodeAt(22) - 48 : 0;
  return day + timeOfDay(twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17)) + milliseconds;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

function anySpelling(text: string): number | Readings {
  if (text === "") throw fault("The time is empty", ISO_FIX);
  if (EPOCH_SECONDS.test(text)) return Math.round(Number(text) * 1000);
  if (EPOCH_MILLISECONDS.test(text)) return Math.floor(Number(text));
  if (SPREADSHEET_DAYS.test(text)) {
    throw fault(
      `${quoted(text)} looks like a spreadsheet's count of days`,
      "Format the column as yyyy-mm-dd hh:mm:ss.",
    );
  }
  const date = text.length > MAX_TIME_LENGTH ? null : readDate(tidy(text));
  const clock = date === null ? null : readClock(date.rest, text);
  if (date === null || clock === null) throw fault(`${quoted(text)} is not a time that Rungs can read`, ISO_FIX);
  const { day } = date;
  return typeof day === "number" ? day + clock : [day[0] + clock, day[1] + clock, day[2] + clock];
}

function tidy(text: string): string {
  const plain = /[^ -~]| {2}/.test(text) ? text.normalize("NFKC").replace(/\s+/g, " ").replace("−", "-") : text;
  const lower = plain.toLowerCase().replace(WEEKDAY, "");
  return lower.replace(COMPACT, (_, year, month, day, hour, minute, second = "00") =>
    hour === undefined ? `${year}-${month}-${day}` : `${year}-${month}-${day}t${hour}:${minute}:${second}`,
  );
}

function readDate(text: string): { day: number | Readings; rest: string } | null {
  let match = YEAR_FIRST.exec(text);
  let day: number | Readings;
  if (match !== null) day = dayOf(match[1], match[2], match[3]);
  else {
    match = YEAR_LAST.exec(text) ?? DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text);
    if (match === null) return null;
    const [, first = "", second = "", third = ""] = match;
    if (/^[a-z]/.test(first)) day = dayOf(third, first, second);
    else if (/^[a-z]/.test(second)) day = dayOf(third, second, first);
    else {
      const yearFirst = first.length === 2 && third.length === 2 ? dayOf(first, second, third) : Number.NaN;
      day = [dayOf(third, second, first), dayOf(third, first, second), yearFirst];
    }
  }
  return { day, rest: text.slice(match[0].length) };
}

function dayOf(year = "", month = "", day = ""): number {
  const monthNumber = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
  return startOfDay(Number(year) + (year.length === 2 ? 2000 : 0), monthNumber, Number(day));
}

/** Milliseconds from the date's midnight in UTC. */
function readClock(rest: string, text: string): number | null {
  const [clock = "", hours = "0", minutes = "0", seconds = "0", fraction = "", half] = CLOCK.exec(rest) ?? [];
  const zoneText = rest.slice(clock.length);
  const zone = ZONE.exec(zoneText);
  if (zone === null && clock !== "" && /^ [a-z]{2,5}$/.test(zoneText)) {
    throw fault(`The zone of ${quoted(text)} is ambiguous`, "Give it as an offset, such as -05:00, or as UTC.");
  }
  // After a bare date, "-10" is as likely an hour as an offset.
  if (zone === null || (clock === "" && zone[1] !== undefined)) return null;
  const [, sign, zoneHours = "0", zoneMinutes = "0"] = zone;
  const offset = timeOfDay(Number(zoneHours), Number(zoneMinutes), 0) * (sign === "-" ? -1 : 1);
  let hour = Number(hours);
  if (half !== undefined) hour = hour > 12 ? Number.NaN : (hour % 12) + (half === "p" ? 12 : 0);
  return timeOfDay(hour, Number(minutes), Number(seconds)) + Number(fraction.slice(0, 3).padEnd(3, "0")) - offset;
}

function startOfDay(year: number, month: number, day: number): number {
  const leap = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = (MONTH_DAYS[month - 1] ?? 0) + (leap ? 1 : 0);
  // Date.UTC would take the years 0 to 99 for 1900 to 1999, and roll 30 February over into March.
  return year < 100 || day < 1 || day > days ? Number.NaN : Date.UTC(year, month - 1, 1) + (day - 1) * DAY_MS;
}

function timeOfDay(hour: number, minute: number, second: number): number {
  return hour > 23 || minute > 59 || second > 59 ? Number.NaN : ((hour * 60 + minute) * 60 + second) * 1000;
}
