/** What is shown in place of a redacted value. An edit that leaves it in place keeps that value. */
export const MASK = "[redacted]";
