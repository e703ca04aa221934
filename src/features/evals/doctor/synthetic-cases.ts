import type { Case } from "./casebook.js";

const exited = (stage: string, stderr: string, more: Case["context"] = {}): Case["context"] => ({
  failure: `The stage ${stage} exited with code 1.`,
  stderr,
  ...more,
});

/** One invented failure for each default cause, and one that shows none. */
const CONTEXTS: Record<string, Case["context"]> = {
  revoked_key: exited("write", "POST /v1/messages: 401\nThis API key was disabled by an administrator.\n"),
  source_changed: {
    failure: "The stage fetch exited with code 0, but stories.jsonl is empty.",
    stdout: "GET https://wire.example.com/feed.xml: 200 text/html\nExpected <rss>, found <html>\n0 stories\n",
    "recent commits": "3f1c9aa 2025-11-02T10:00:00Z Fix a typo in the README\n README.md | 2 +-\n",
  },
  rate_limit: exited("write", "story 41: 429 Too Many Requests\nretry 5 of 5: 429 Too Many Requests\ngiving up\n"),
  code_regression: exited("render", "TypeError: story.byline is undefined\n    at header (src/render.js:18:31)\n", {
    "recent commits": "b72e0d4 2026-01-12T17:40:00Z Rename byline to author\n src/story.js | 6 +++---\n",
  }),
  dependency_drift: exited("render", "ImportError: cannot import name 'Markup' from 'jinja2'\n", {
    stdout: "Successfully installed jinja2-3.1.0\n",
    "file requirements.txt": "jinja2\nfeedparser\n",
  }),
  config: exited("publish", "No bucket named newsroom-prodd\n", {
    "file pipeline.yaml": "publish:\n  bucket: newsroom-prodd\n",
    "uncommitted changes": " pipeline.yaml | 2 +-\n",
  }),
  image_build: exited("build", "#7 [3/6] RUN apt-get install -y libvips\n#7 E: Unable to locate package libvips\n", {
    "file Dockerfile": "FROM node:20-slim\nWORKDIR /app\nRUN apt-get install -y libvips\n",
  }),
  secret_rotation: exited("publish", "CMS answered 403: signed with key version 7, but the current version is 8\n", {
    "variables set": "CMS_SIGNING_KEY\nCMS_SIGNING_KEY_NEXT\nPATH",
  }),
  judge_failure: {
    failure: "Cycle 2026-01-12 of the eval stories got no judgment from local (malformed).",
    cycle: "items: 120\njudges_degraded:\n  - judge: local\n    asked: 30\n    failed: 30\n    cause: malformed\n",
  },
  unknown: exited("publish", "Aborting.\n"),
};

export const SYNTHETIC_CASES = Object.entries(CONTEXTS).map(([cause, context]): Case & { cause: string } => ({
  origin: "synthetic",
  note: "Invented and labelled by a model. It never happened.",
  cause,
  context,
}));
