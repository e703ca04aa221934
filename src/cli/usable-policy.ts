import { messageOf, type Problem, RungsError } from "../api/errors.js";
import { readPolicy } from "../policy/load.js";
import { printable } from "../policy/wording.js";

/** Also compiles each JSON Schema, which needs a library that most policies never load. */
export async function readUsablePolicy(path: string): ReturnType<typeof readPolicy> {
  const read = await readPolicy(path);
  const problems: Problem[] = [];
  for (const check of (read.policy.evals ?? []).flatMap(({ checks }) => checks)) {
    if (check.kind !== "schema") continue;
    const { compileSchema } = await import("../features/evals/run/schema.js");
    await compileSchema(check.name, check.schema).catch((error: unknown) =>
      problems.push({ file: path, message: messageOf(error).replace(/\.$/, "") }),
    );
  }
  if (problems.length === 0) return read;
  const message = problems.map((each) => printable(`${path}: ${each.message}.`)).join("\n");
  throw new RungsError("invalid_policy", message, { problems });
}
