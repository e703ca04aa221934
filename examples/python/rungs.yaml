version: 1
agents:
  support:
    actions:
      refund.issue:
        tools: [issue_refund]
        effect: irreversible
        start: advisory
        scope: args.currency == "USD"
