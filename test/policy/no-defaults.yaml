# Every key, and none at its default.
version: 1
retention: 90d
bars:
  strict:
    success: { advisory: 0.85, assisted: 0.92, autonomous: 0.97 }
    confidence: 0.99
    cycles: 3
    cycle: week
    unit: decision
    settle: 2d
    min_review: 5s
    false_alarm: 2000
    due: 3d
    coverage: 0.9
    incidents: 4
    stale: 60d
    evals: { k: 4, lower_bound: 0.8, ungated: 0, max_age: 7d }
    scores: { tone: { mean: 3, share: 0.9, count: 2 } }
board:
  signed_evaluator: true
  holdout: { share: 0.4, period: 2w, keep: 0.6 }
agents:
  support:
    owner: lead@example.com
    acceptance: Resolved.
    mode: observe
    unmatched: hold
    inferred_reviews: true
    denials_in_a_row: 5
    depends_on: [model:one]
    ratchet: [{ after: edit, deny: [refund], hold: [test] }]
    actions:
      edit: { tools: [Edit], effect: reversible, paths: ["src/**"], ceiling: assisted }
      test: { tools: [Bash], effect: reversible, commands: ["npm test"], skip: [assisted] }
      refund:
        tools: [refund, credit]
        when: args.kind == "refund"
        effect: irreversible
        start: advisory
        floor: shadow
        new_version: advisory
        bar: strict
        promotion: auto
        audit: 0.5
        scope: args.currency == "USD"
        approve_if: args.amount > 100
        limits: [{ sum: args.amount, max: 2000, per: 24h }]
        checks:
          - { name: small, expr: args.amount < 500 }
          - { name: remote, url: "https://example.com/check", timeout: 9s }
        known_failures: [{ name: large, tool: credit, args: { amount: 900 }, context: { total: 1 } }]
        expires: 2h
        approval_ttl: 2h
        result_timeout: 1m
        idempotent: true
        failed_if: output == "Error"
        redact: [card]
        rollback: Reverse it.
        depends_on: [index:returns]
        approvers: { count: 2, names: [lead, risk] }
        canaries:
          share: 0.1
          faults: [{ why: Too much, set: { amount: args.amount * 10 }, bad_if: args.amount > 100 }]
      note: { tools: [note], effect: reversible, signers: 2, veto: 5m }
judges:
  one:
    provider: openai
    model: local-model
    family: llama
    url: https://example.com/v1
    key_env: RUNGS_JUDGE_ONE
    concurrency: 2
    per_minute: 60
    timeout: 30s
    retries: 1
    max_tokens: 500
    price: { input: 1, output: 2 }
  two: { provider: anthropic, model: claude-model, price: { input: 3, output: 4 } }
  spare: { provider: openai, model: gpt-model }
evals:
  replies:
    agent: support
    action: refund
    item: call
    text: output
    hide: [author]
    generator: gpt-model
    checks:
      shape: { schema: { type: object } }
      words: { phrases: [guarantee], field: output }
      short: { expr: size(item.output) < 900 }
      lint: { command: [lint], timeout: 9s }
      remote: { url: "https://example.com/item" }
    dials:
      tone: { rubric: Is it polite?, scale: 4, pass: 2 }
      grounded: { sources: context }
    panel: [one, two]
    sample: { size: 30, by: tool, seed: fixed }
    label: 10
    budget: 5
    schedule: true
    trust: { kappa: 0.7, cycles: 3, recall: 0.8, false_pass: 0.2 }
    known_failures: [{ name: rude, item: { output: Go away }, fails: [tone] }]
notify:
  - name: pager
    events: [rung.demoted]
    agents: [support]
    webhook: { url: "https://example.com/hook", secret_env: RUNGS_NOTIFY_SECRET }
  - name: hidden
    webhook: { url_env: RUNGS_NOTIFY_URL, secret_env: RUNGS_NOTIFY_SECRET }
  - name: chat
    slack:
      channel: C0123ABCD
      token_env: RUNGS_NOTIFY_TOKEN
      signing_secret_env: RUNGS_NOTIFY_SIGNING
      reviewers: { U0123ABCD: lead }
