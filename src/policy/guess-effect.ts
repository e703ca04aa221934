const READING_VERBS = new Set(
  "get list search find read fetch lookup describe show view count retrieve inspect".split(" "),
);

/** Words that join a second step to the name, as in `get_or_create`, or that name a change themselves. */
const DOUBTFUL_WORDS = new Set(
  [
    "and or then",
    "add apply approve cancel clear create delete destroy drop edit exec execute insert kill",
    "lock mark modify move pay pop publish purge put remove rename replace reset revoke save send set",
    "submit unlock update upload upsert write",
  ]
    .join(" ")
    .split(" "),
);

/** A wrong `read` lets a write run alone from its first call, so any doubt gives `irreversible`. */
export function guessEffect(tool: string): "read" | "irreversible" {
  // Only the last part holds the verb: `crm.getUser` reads, and `search.reindex` does not.
  const [verb = ""] = wordsOf(tool.split(/__|[./:]/).at(-1) ?? "");
  // `get` alone is never a namespace, so `get.user` reads too.
  const reads = READING_VERBS.has(verb) || /^get\./i.test(tool);
  return reads && !wordsOf(tool).some((word) => DOUBTFUL_WORDS.has(word)) ? "read" : "irreversible";
}

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
