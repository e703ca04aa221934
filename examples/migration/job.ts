import type { CheckpointedJob, Segment } from "rungs";
import { countRows, type NewPrice, type OldPrice, type Range, type Shop, toolsOf } from "./shop.js";

export type State = { copied: number };

const BATCH = 4;

/** Stands in for a model. It trips on a thousands separator until it is told of a failure, and makes up what it cannot read. */
function scriptedAgent(rows: OldPrice[], last_failure: string | null): NewPrice[] {
  return rows.map(({ id, price }) => {
    const amount = Number.parseFloat(last_failure ? price.replaceAll(",", "") : price);
    return { id, cents: Math.round(amount * 100) || 0 };
  });
}

/** Reads the database, and not the agent's account of it: each old price must be the new one, written out. */
function checkPrices(shop: Shop, { from, to }: Range): true | string {
  const wrong = shop
    .prepare(
      `SELECT id, price, cents FROM legacy_prices LEFT JOIN prices USING (id)
       WHERE id BETWEEN ? AND ? AND (cents IS NULL OR printf('%,d.%02d', cents / 100, cents % 100) <> price)`,
    )
    .get(from, to);
  return wrong ? `Row ${wrong.id} says "${wrong.price}", and was copied as ${wrong.cents} cents.` : true;
}

function copy(shop: Shop, range: Range): Segment<State> {
  return {
    name: `copy ${range.from}-${range.to}`,
    done: "Each of these prices is in the new table, to the cent",
    async work({ state, call, last_failure }) {
      const rows = scriptedAgent(await call<OldPrice[]>("read_prices", range), last_failure);
      return { copied: state.copied + (await call<number>("insert_prices", { rows })) };
    },
    check: () => checkPrices(shop, range),
  };
}

/** Moves a shop's first `total` prices from text to whole cents. It must be the same job at each resume. */
export function migration(run: string, shop: Shop, total: number): CheckpointedJob<State> {
  const batches = Array.from({ length: Math.ceil(total / BATCH) }, (_, index) =>
    copy(shop, { from: index * BATCH + 1, to: Math.min(total, (index + 1) * BATCH) }),
  );
  return {
    run,
    done: "Every price is in whole cents, and the old table is gone",
    state: { copied: 0 },
    tools: toolsOf(shop),
    budget: { steps: 100 },
    segments: [
      {
        name: "create",
        done: "The new table is there, and empty",
        async work({ state, call }) {
          await call("create_table", {});
          return state;
        },
        check: () => countRows(shop, "prices") === 0 || "The new table has rows.",
      },
      ...batches,
      {
        name: "retire",
        done: "Nothing would be lost with the old table",
        work({ state, defer }) {
          // It cannot be undone, so it is put to the gate only once the checks have passed.
          defer("drop_legacy", {});
          return state;
        },
        check: () => checkPrices(shop, { from: 1, to: Number.MAX_SAFE_INTEGER }),
      },
    ],
    invariant: ({ copied }) => countRows(shop, "prices") === copied || "A row was lost, or copied twice.",
  };
}
