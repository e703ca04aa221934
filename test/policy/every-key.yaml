version: 1
bars:
  default:
    success: { advisory: 0.8, assisted: 0.9, autonomous: 0.95 }
    confidence: 0.95
    cycles: 2
    cycle: day
    unit: run
    settle: 24h
    min_review: 2s
    false_alarm: 1000
    due: 7d
    coverage: 0.8
    incidents: 3
    stale: 30d
agents:
  support:
    owner: support-lead@example.com
    acceptance: The customer's request is resolved within the returns policy.
    mode: enforce
    unmatched: deny
    inferred_reviews: false
    depends_on: [model:gpt-4o, index:returns-policy]
    ratchet: [{ after: customer.read_card, deny: [email.send] }]
    actions:
      order.lookup:
        tools: [get_*, search_*]
        effect: read
      tests.run:
        tools: [Bash]
        effect: reversible
      refund.issue:
        tools: [issue_refund]
        when: args.kind == "refund"
        effect: irreversible
        start: shadow
        floor: advisory
        ceiling: autonomous
        skip: []
        new_version: assisted
        bar: default
        promotion: signoff
        audit: 0.1
        scope: args.currency == "USD"
        approve_if: args.amount > 100
        limits:
          - { sum: args.amount, max: 2000, per: 24h }
          - { max: 3, per: run }
        checks: [{ name: within-total, expr: args.amount <= context.order_total }]
        veto: 5m
        expires: 24h
        approval_ttl: 1h
        result_timeout: 15m
        idempotent: false
        failed_if: output.startsWith("Error")
        redact: [card_number]
        rollback: Reverse the refund in the billing console.
      customer.read_card:
        tools: [read_card]
        effect: read
      email.send:
        tools: [send_email]
        effect: irreversible
