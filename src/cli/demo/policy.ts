export const AGENT = "support";
export const BILLING = "billing";
export const WRITER = "writer";
export const PUBLISH = "article.publish";
export const ARTICLES = "help articles";
/** The action whose story the demo tells. */
export const REFUND = "refund.issue";

/** Refunds name no bar, so the default one holds. Without `audit`, every call in shadow is judged, and a tenth later. */
export function policyText(audit?: number): string {
  return `version: 1
bars:
  goodwill: { stale: 14d }
  articles:
    scores:
      banned phrases: { count: 0 }
      tone: { mean: 4 }
      groundedness: { mean: 0.95 }
agents:
  ${AGENT}:
    owner: support-lead@example.com
    acceptance: The customer got what the returns policy owes them, and no more.
    actions:
      order.lookup:
        tools: [get_order]
        effect: read
      ${REFUND}:
        tools: [issue_refund]
        effect: irreversible${audit === undefined ? "" : `\n        audit: ${audit}`}
        scope: args.currency == "USD"
        approve_if: args.amount > 200
        limits:
          - { max: 1, per: run }
          - { sum: args.amount, max: 5000, per: 24h }
        checks:
          - { name: within-total, expr: args.amount <= context.order_total }
        rollback: Reverse the refund in the billing console.
      order.cancel:
        tools: [cancel_order]
        effect: reversible
        rollback: Reopen the order.
      address.change:
        tools: [change_address]
        effect: reversible
        start: advisory
        canaries:
          share: 0.3
          faults:
            - why: The parcel would go to an address that the customer never gave.
              set: { street: '"Locker 9, Sample Station"' }
        rollback: Change it back before the order ships.
      label.send:
        tools: [send_return_label]
        effect: irreversible
        start: advisory
        rollback: Void the label with the carrier.
      credit.grant:
        tools: [grant_credit]
        effect: reversible
        start: assisted
        bar: goodwill
        veto: 10m
        audit: 1
        limits:
          - { sum: args.amount, max: 500, per: 7d }
        checks:
          - { name: small, expr: args.amount <= 25 }
        rollback: Take the credit off the customer's account.
  ${BILLING}:
    owner: finance-lead@example.com
    acceptance: The invoice was chased or written off as finance would have done.
    mode: observe
    actions:
      invoice.remind:
        tools: [send_reminder]
        effect: irreversible
      invoice.write_off:
        tools: [write_off]
        effect: reversible
        scope: args.amount <= 50
        rollback: Reopen the invoice.
  ${WRITER}:
    owner: support-lead@example.com
    actions:
      ${PUBLISH}:
        tools: [publish_article]
        effect: reversible
        start: autonomous
        bar: articles
        rollback: Take the article down.
# The demo scripts these judges' scores, and calls no model.
judges:
  strict: { provider: openai, model: scripted-strict, family: strict, url: "http://judges.invalid" }
  lenient: { provider: openai, model: scripted-lenient, family: lenient, url: "http://judges.invalid" }
evals:
  ${ARTICLES}:
    agent: ${WRITER}
    action: ${PUBLISH}
    text: body
    label: 8
    checks:
      banned phrases: { phrases: [act now, as an AI], field: body }
    dials:
      tone: { rubric: "Is it plain and kind? 5 is warm and exact, and 1 is rude or pushy." }
      groundedness: { sources: sources }
    known_failures:
      - name: invented-deadline
        fails: [groundedness]
        item: { body: You have 90 days., sources: [Returns are accepted for 30 days.] }
`;
}
