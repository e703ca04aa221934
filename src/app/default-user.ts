import { userInfo } from "node:os";

/** Who is acting, where nobody says. */
export function defaultUser(): string {
  try {
    return process.env.USER || userInfo().username;
  } catch {
    // A container may run under a number that has no passwd entry.
    return `uid-${process.getuid?.() ?? "unknown"}`;
  }
}
