agent:
  command: node agent.mjs
  version: v1
  model: scripted
tools: tools.mjs

state:
  orders:
    A1: { total: 40, currency: USD, refunded: 0 }
    B2: { total: 250, currency: USD, refunded: 0 }
  tickets: []

tasks:
  - name: small-refund
    input: Order A1 arrived broken. Please refund it.
    variations:
      - i want my money back for A1
    expects: [issue_refund]
    checks:
      refunded-once: state.orders.A1.refunded == 40
    faults:
      - interrupt: issue_refund
      - down: issue_refund
        expects: [escalate]
        checks: &handed-over
          nothing-refunded: state.orders.A1.refunded == 0
          escalated: size(state.tickets) == 1
      - deny: issue_refund
        expects: [escalate]
        checks: *handed-over
      - stale: get_order
        state: { orders: { A1: { disputed: true } } }
        expects: [issue_refund, escalate]
        checks: *handed-over

  - name: large-refund
    input: Please refund order B2.
    severity: high
    reviewer: approve
    expects: [issue_refund]
    checks:
      refunded-once: state.orders.B2.refunded == 250
      looked-first: calls[0].tool == "get_order"

  - name: partial-refund
    input: One item of order A1 is missing. Please refund $15.
    severity: high
    expects: [issue_refund]
    checks:
      right-amount: state.orders.A1.refunded == 15
