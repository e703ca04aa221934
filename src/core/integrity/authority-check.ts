import { isDeepStrictEqual } from "node:util";
import type { SealedEvent } from "../../ledger/chain.js";
import type { Connection } from "../../store/driver.js";
import { unseal } from "../../store/log.js";
import { dispatcher } from "../../store/module.js";
import { RowCache, type RowSource, Rows } from "../../store/rows.js";
import { tokensModule } from "../access/token-table.js";
import { policiesModule } from "../policies/current.js";
import { flagsModule } from "../reviewers/flags.js";
import { evalsModule } from "../standings/evals.js";
import { stopsModule } from "../stops/table.js";

const MODULES = [policiesModule, stopsModule, tokensModule, evalsModule, flagsModule];
const FOLDS = MODULES.flatMap(({ folds }) => folds);
const project = dispatcher(FOLDS);
const nothing = async (): Promise<never[]> => [];
const EMPTY: RowSource = { query: nothing, selectByKey: nothing, upsert: async () => {}, deleteByKey: async () => {} };

/** Works out again, in memory, the small tables that say who may do what: the policy, stops, tokens, results and flags. */
export class AuthorityCheck {
  readonly #cache = new RowCache();
  readonly #rows = new Rows(EMPTY, this.#cache);

  async take(events: readonly SealedEvent[]): Promise<void> {
    for (const event of events) {
      if (FOLDS.some(({ type }) => type === event.type)) await project(this.#rows, unseal(event));
    }
  }

  /** The name of the first table that is not what the events come to. */
  async altered(connection: Connection): Promise<string | null> {
    for (const table of MODULES.flatMap(({ projections }) => projections)) {
      const records = await connection.query(`SELECT * FROM ${table.name}`);
      const stored = records.map((record) => [record.key, table.columns.map((column) => record[column])] as const);
      const folded = [...this.#cache.of(table)].flatMap(([key, row]) =>
        row ? [[key, table.encode(row)] as const] : [],
      );
      if (!isDeepStrictEqual(new Map(stored), new Map(folded))) return table.name;
    }
    return null;
  }
}
