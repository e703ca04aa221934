export const AGENT = "support";
/** The action whose story the demo tells. */
export const REFUND = "refund.issue";

/** It names no bar, so the default one holds. Without `audit`, every call in shadow is judged, and a tenth later. */
export function policyText(audit?: number): string {
  return `version: 1
agents:
  ${AGENT}:
    owner: support-lead@example.com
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
`;
}
