import type { Variables } from "./conditions.js";
import { matchPattern } from "./shell/pattern.js";
import type { Pattern } from "./shell/pattern-syntax.js";
import { MAX_PATH, Places } from "./shell/places.js";
import { either, plain, type Truth } from "./shell/words.js";

/** Whether the call names a file that one of the patterns matches, and no exception does. */
export function namesPath(patterns: Pattern[], { args, context }: Variables): Truth {
  const places = new Places(context);
  const paths = [context?.paths ?? args?.file_path ?? args?.path ?? []].flat();
  return either(
    paths.map((path) => {
      if (typeof path !== "string" || path.length > MAX_PATH) return "maybe";
      const among = (exception: boolean): Truth =>
        either(
          patterns
            .filter((each) => each.exception === exception)
            .map((each) => matchPattern(each, [plain(path)], places)),
        );
      const [named, excepted] = [among(false), among(true)];
      if (named === "no" || excepted === "yes") return "no";
      return excepted === "no" ? named : "maybe";
    }),
  );
}
