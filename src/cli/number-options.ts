import { InvalidArgumentError } from "commander";

/** Reads an option's number, or refuses it with `wanted`. */
function within(wanted: string, allows: (value: number) => boolean, percent = false): (text: string) => number {
  return (text) => {
    const [, digits, sign] = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)$/i.exec(text.trim()) ?? [];
    // Dividing by 100 would turn 99.9% into 0.9990000000000001.
    const value = !sign ? Number(digits) : percent ? Number(`${digits}e-2`) : Number.NaN;
    if (!allows(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
    return value;
  };
}

export const rate = within("a rate from 0 to 1, such as 0.95 or 95%", (value) => value <= 1, true);
export const innerRate = within(
  "a rate above 0 and below 1, such as 0.95 or 95%, to at most nine decimals",
  (value) => value >= 1e-9 && value <= 0.999999999,
  true,
);
export const amount = within("a number from 0 to 1e15", (value) => value <= 1e15);
export const positiveAmount = within("a number above 0, from 1e-9 to 1e15", (value) => value >= 1e-9 && value <= 1e15);

export function wholeNumber(least: number, most: number): (text: string) => number {
  return within(
    `a whole number from ${least} to ${most.toLocaleString("en-US")}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

export function upTo(max: number): (text: string) => number {
  return (text) => {
    if (positiveInteger(text) > max) throw new InvalidArgumentError(`The most is ${max}.`);
    return Number(text);
  };
}
