import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
const files = ["README.md", ...filesIn("docs"), ...filesIn("examples")];
const pages = files.filter((path) => path.endsWith(".md"));

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
function anchorsOf(page) {
  return tokensOf(page, "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const links = pages.flatMap((page) =>
  tokensOf(page, "link", "image")
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#");
      return { page, href, target: path ? join(dirname(page), path) : page, anchor };
    }),
);

test("every link in the manual leads to a file, and to a heading that it has", () => {
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test("every page and picture of the manual is linked from another", () => {
  const reached = new Set(links.filter(({ page, target }) => page !== target).map(({ target }) => target));
  expect(files.filter((path) => /^docs\/.*\.(md|png|svg)$/.test(path) && !reached.has(path))).toEqual([]);
});
