import type { Page } from "./common.js";

type List<Item> = (after: string | undefined) => Promise<Page<Item>>;

/** The items of each page in turn. A page is asked for only when the one before it has been used. */
export async function* pagesOf<Item>(list: List<Item>): AsyncGenerator<Item[], void> {
  for (let after: string | null | undefined; after !== null; ) {
    const page: Page<Item> = await list(after);
    yield page.items;
    after = page.next;
  }
}

export async function* itemsOf<Item>(list: List<Item>): AsyncGenerator<Item, void> {
  for await (const items of pagesOf(list)) yield* items;
}
