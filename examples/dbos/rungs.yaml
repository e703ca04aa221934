version: 1

agents:
  billing:
    owner: billing@example.com
    actions:
      refund.issue:
        tools: [issue_refund]
        effect: irreversible
        start: advisory
        result_timeout: 1m # a call whose process died can be settled after this
        rollback: Charge the customer again.
      notice.send:
        tools: [send_notice]
        effect: irreversible
        start: autonomous # granted: it only reports a refund that a person approved
        result_timeout: 1m
