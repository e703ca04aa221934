version: 1

bars:
  default:
    unit: decision
    scores:
      persona: { mean: 4.0 }
      groundedness: { mean: 0.95 }
      banned phrases: { count: 0 }
      structure: { share: 1 }

agents:
  newsroom:
    owner: desk@example.com
    actions:
      article.publish:
        tools: [publish]
        effect: irreversible
        start: autonomous # granted: the pipeline was publishing before it had a gate
        audit: 0 # the editor labels a sample of each batch instead
        limits: [{ max: 100, per: 24h }]

# main.ts puts scripted judges in place of these, unless it has a key for each.
judges:
  first: { provider: anthropic, model: claude-sonnet-4-5, price: { input: 3, output: 15 } }
  second: { provider: openai, model: gpt-4.1, price: { input: 2, output: 8 } }

evals:
  articles:
    agent: newsroom
    action: article.publish
    text: body
    sample: { size: 50, by: section, seed: newsroom } # a fixed seed, so that the story repeats
    label: 25
    budget: 3
    checks:
      structure:
        schema:
          type: object
          required: [id, section, body, sources]
          properties:
            body: { type: string, minLength: 40 }
            sources: { type: array, minItems: 1 }
      banned phrases:
        phrases: [as an AI, game-changer, you won't believe]
        field: body
    dials:
      persona:
        rubric: >-
          Is it in the voice of a calm local paper? 5 is plain and exact, and tells the reader what to do with the news.
          4 is plain and exact. 1 is hype.
      groundedness:
        sources: sources
    known_failures:
      - name: wrong-figure
        fails: [groundedness]
        item: { body: The pool had 900 visits., sources: [The pool had 90 visits.] }
      - name: hype
        fails: [persona]
        item: { body: What a week for the pool!, sources: [The pool had 90 visits.] }
