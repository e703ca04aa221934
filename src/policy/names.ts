export const MAX_NAME_LENGTH = 200;

/** Whether text can name an agent, action, bar, check or tool. */
export function isName(text: string): boolean {
  return text.length <= MAX_NAME_LENGTH && text.trim() !== "" && !/[\p{Cc}\p{Cs}]/u.test(text);
}
