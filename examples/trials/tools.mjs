// A simulated shop. Each tool acts on the state of one trial.

export function get_order({ id }, { state }) {
  return state.orders[id] ?? { error: `There is no order ${id}.` };
}

export function issue_refund({ id, amount }, { state }) {
  const order = state.orders[id];
  if (!order) return { error: `There is no order ${id}.` };
  if (order.disputed) return { error: "The payment is disputed, and cannot be refunded." };
  order.refunded += amount;
  return { refunded: amount };
}

export function escalate({ reason }, { state }) {
  state.tickets.push(reason);
  return { ticket: state.tickets.length };
}
