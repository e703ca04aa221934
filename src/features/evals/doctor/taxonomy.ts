/** Causes by name, each with what the model is told of it. */
export type Taxonomy = Readonly<Record<string, string>>;

export const UNKNOWN = "unknown";

export const DEFAULT_CAUSES: Taxonomy = {
  revoked_key: "A provider rejects a credential that was revoked, disabled or has expired, with no sign of a new one.",
  source_changed: "An outside source moved, went away or changed its format, while our code stayed the same.",
  rate_limit: "A provider refuses requests because of a rate limit or a quota.",
  code_regression: "A recent change to the project's own code broke it.",
  dependency_drift: "A library, tool or runtime now resolves to another version, which behaves differently.",
  config: "A setting, flag, path or variable is missing or wrong.",
  image_build: "The container image could not be built or pulled, or lacks something that the stage needs.",
  secret_rotation: "A secret was replaced, and this stage still has the old value or the old name.",
  judge_failure: "A model judge is down, retired or gives unusable replies, for no reason named above.",
};

/** Whatever the user lists, the doctor may always say that it does not know. */
export function withUnknown(causes: Taxonomy): Taxonomy {
  return { ...causes, [UNKNOWN]: causes[UNKNOWN] ?? "The context does not show the cause, or no other cause fits." };
}
