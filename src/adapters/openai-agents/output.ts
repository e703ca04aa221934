const PART_TYPES: unknown[] = ["text", "image", "file"];

export function noted(output: unknown, note: string | undefined): unknown {
  if (note === undefined) return output;
  if (typeof output === "string") return `${note}\n${output}`;
  const parts = [output].flat();
  const isContent = parts.length > 0 && parts.every((part) => PART_TYPES.includes(Object(part).type));
  return isContent ? [{ type: "text", text: note }, ...parts] : { note, output };
}
