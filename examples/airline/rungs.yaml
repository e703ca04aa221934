# yaml-language-server: $schema=../../schema/rungs.schema.json
version: 1
bars:
  # The calls are history and arrive within seconds, so nothing waits for time: only the evidence decides.
  default: { settle: 0s, cycles: 0 }
agents:
  airline:
    actions:
      lookup:
        tools: [get_*, search_*, list_all_airports, calculate, think]
        effect: read
      transfer:
        tools: [transfer_to_human_agents]
        effect: read # It ends the conversation, and changes no booking.
      # Each write starts in shadow. With `promotion: auto`, it would climb as soon as it had earned it.
      reservation.book:
        tools: [book_reservation]
        effect: irreversible
        promotion: auto
        # The airline's rule: at most one travel certificate per reservation.
        scope: size(args.payment_methods.filter(p, p.payment_id.startsWith("certificate_"))) <= 1
      reservation.cancel:
        tools: [cancel_reservation]
        effect: irreversible
        promotion: auto
      reservation.flights:
        tools: [update_reservation_flights]
        effect: reversible
        promotion: auto
      reservation.baggages:
        tools: [update_reservation_baggages]
        effect: reversible
        promotion: auto
      reservation.passengers:
        tools: [update_reservation_passengers]
        effect: reversible
        promotion: auto
      certificate.send:
        tools: [send_certificate]
        effect: irreversible
        promotion: auto
