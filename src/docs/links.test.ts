import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/paths.ts';
import { nodesOf } from './testing.ts';

const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name.replaceAll('\\', '/')}`);
const PAGES = ['README.md', 'CHANGELOG.md', ...DOCS].filter((path) => path.endsWith('.md'));

const NODES = new Map(PAGES.map((page) => [page, nodesOf(page)]));

const textOf = (node) => (node.type === 'html' ? '' : (node.value ?? (node.children ?? []).map(textOf).join('')));

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  const slugs = (NODES.get(page) ?? nodesOf(page))
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function leadsSomewhere(page, url) {
  const [path, anchor] = url.split('#').map(decodeURIComponent);
  const target = path === '' ? page : posix.join(posix.dirname(page), path);
  if (target.startsWith('../') || !existsSync(join(ROOT, target))) return false;
  return anchor === undefined || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
}

test.each(PAGES)('the links of %s lead to files and headings', (page) => {
  const relative = NODES.get(page).flatMap(({ url }) => (url === undefined || URL.canParse(url) ? [] : url));
  expect(relative.filter((url) => !leadsSomewhere(page, url))).toEqual([]);
});

test('the README lists every page, and some page shows every picture', () => {
  const linked = (page) => NODES.get(page).flatMap(({ url }) => (url ? posix.join(posix.dirname(page), url) : []));
  expect(DOCS.filter((path) => path.endsWith('.md') && !linked('README.md').includes(path))).toEqual([]);
  expect(DOCS.filter((path) => path.endsWith('.webp') && !PAGES.flatMap(linked).includes(path))).toEqual([]);
});
