version: 1
agents:
  support:
    owner: support-lead@example.com
    actions:
      order.lookup:
        tools: [get_order]
        effect: read
      refund.issue:
        tools: [issue_refund]
        effect: irreversible
        scope: args.currency == "USD"
        approve_if: args.amount > 100
        rollback: Reverse the refund in the billing console.
      ticket.escalate:
        tools: [escalate]
        effect: reversible
        rollback: Close the ticket.
