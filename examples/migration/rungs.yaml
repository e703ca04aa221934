version: 1

agents:
  migrator:
    owner: data@example.com
    actions:
      prices.read:
        tools: [read_prices]
        effect: read
      prices.copy:
        # An undo goes through the gate too, so its tool needs an action.
        tools: [create_table, drop_table, insert_prices, delete_prices]
        effect: reversible
        start: autonomous # granted: these touch only the new table
      legacy.drop:
        tools: [drop_legacy]
        effect: irreversible
        start: advisory
        rollback: Restore the table from a backup.
