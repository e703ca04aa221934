/** One policy of ten actions, written for Rungs and for OPA, and the calls that are put to both. */

const WRITES = Array.from({ length: 8 }, (_, index) => `write_${index}`);

export const RUNGS_POLICY = `version: 1
agents:
  support:
    actions:
      lookup: { tools: [get_order], effect: read, result_timeout: 1d }
      email: { tools: [send_email], effect: irreversible }
${WRITES.map(
  (tool) => `      ${tool}:
        tools: [${tool}]
        effect: irreversible
        start: autonomous
        result_timeout: 1d
        scope: args.currency == "USD"
        approve_if: args.amount > 100`,
).join("\n")}
`;

/** Each rule tests the tool for equality, so that OPA's index goes straight to it. */
export const OPA_POLICY = `package gate

default verdict := "deny"

verdict := "execute" if input.tool == "get_order"

verdict := "shadow" if input.tool == "send_email"
${WRITES.map(
  (tool) => `
verdict := "execute" if { input.tool == "${tool}"; input.args.currency == "USD"; input.args.amount <= 100 }

verdict := "hold" if { input.tool == "${tool}"; input.args.currency == "USD"; input.args.amount > 100 }`,
).join("\n")}
`;

const CALLS_PER_RUN = 5;

interface Case {
  call: object;
  verdict: string;
}

/** Of every 20 calls, 8 are look-ups, 8 are writes that run, 2 are in shadow, 1 is held and 1 is out of scope. */
function bareCall(serial: number): Case {
  const kind = (serial * 7 + Math.floor(serial / 64)) % 20;
  const order = `order-${serial}`;
  const write = (amount: number, currency: string, verdict: string): Case => ({
    call: { tool: WRITES[Math.floor(serial / 3) % WRITES.length], args: { order, amount, currency } },
    verdict,
  });
  if (kind < 8) return { call: { tool: "get_order", args: { order } }, verdict: "execute" };
  if (kind < 16) return write(40, "USD", "execute");
  if (kind < 18) return { call: { tool: "send_email", args: { order, text: "It is on its way." } }, verdict: "shadow" };
  return kind === 18 ? write(400, "USD", "hold") : write(40, "EUR", "deny");
}

export function callNumber(serial: number, inRuns: boolean): Case {
  const { call, verdict } = bareCall(serial);
  return { call: inRuns ? { ...call, ...placeInRun(serial) } : call, verdict };
}

/** 64 runs are under way at a time. Their names are in no order, as conversation ids are not. */
function placeInRun(serial: number): { run: string; key: string } {
  const run = Math.floor(serial / (64 * CALLS_PER_RUN)) * 64 + (serial % 64);
  const scrambled = (Math.imul(run, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
  return { run: `ticket-${scrambled}`, key: `call-${Math.floor(serial / 64) % CALLS_PER_RUN}` };
}
