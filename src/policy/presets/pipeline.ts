import { agentKey, SCHEMA_COMMENT } from "../draft.js";

/** A policy for a job that writes a batch of items in each cycle, and then publishes it. */
export function pipelinePolicy(agent = "pipeline"): string {
  return `${SCHEMA_COMMENT}
#
# Write each batch as JSON Lines, with id, section, body and sources, or change those names below. Then:
#   rungs eval batch items.jsonl --cycle 2026-03-02   scores it, and exits 1 if it must not be published
#   rungs label                                       a person labels a sample, by which the judges earn their say
version: 1

bars:
  default: {}
  published:
    unit: decision # each item is evidence of its own
    scores: # frozen when you apply this file
      structure: { share: 1 }
      banned phrases: { count: 0 }
      persona: { mean: 4.0 }
      groundedness: { mean: 0.95 }

agents:
  ${agentKey(agent)}:
    actions:
      source.read:
        tools: [fetch_*, read_*, search_*]
        effect: read
      item.publish:
        tools: [publish]
        effect: irreversible
        bar: published
        start: advisory # a person approves each item until it has earned more
        limits: [{ max: 500, per: 24h }]

judges: # two families at least; for a local model, give provider: openai and its url
  claude:
    provider: anthropic # reads ANTHROPIC_API_KEY
    model: claude-sonnet-4-5
    price: { input: 3, output: 15 } # for a million tokens: check the present prices
  gpt:
    provider: openai # reads OPENAI_API_KEY
    model: gpt-4.1
    price: { input: 2, output: 8 }

evals:
  batch:
    agent: ${agentKey(agent)}
    action: item.publish
    # generator: the model that writes the items, for a warning if its own family judges them
    text: body
    sample: { size: 50, by: section }
    label: 20
    budget: 5 # for each cycle
    checks:
      structure:
        schema:
          type: object
          required: [body, sources]
          properties:
            body: { type: string, minLength: 1 }
      banned phrases:
        phrases: [as an AI, lorem ipsum]
        field: body
    dials:
      persona:
        rubric: Does it sound like us? 5 is plain, specific and calm. 1 is hype, filler or jargon.
      groundedness:
        sources: sources
    known_failures: # add each real one that you meet: nothing may block without one
      - name: invented-figure
        fails: [groundedness]
        item: { body: Sales rose by 40% in March., sources: [Sales rose by 4% in March.] }
      - name: hype
        fails: [persona]
        item: { body: "You will NOT believe this game-changing, next-level news!", sources: [] }
      - name: disclaimer
        fails: [banned phrases]
        item: { body: "As an AI, I cannot comment.", sources: [] }
      - name: empty
        fails: [structure]
        item: { body: "", sources: [] }
`;
}
