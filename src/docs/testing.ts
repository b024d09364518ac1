// Reads the manual as its tests need it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/paths.ts';

const within = (node) => [node, ...(node.children ?? []).flatMap(within)];

/** Every node of a page, in reading order. */
export function nodesOf(path: string) {
  return within(fromMarkdown(readFileSync(join(ROOT, path), 'utf8')));
}

/** A whole contract is shown in a block of Markdown. */
const mustRun = ({ lang, value }) => ['fkc', 'wgsl', 'console'].includes(lang) || /^\s*```fkc/m.test(value);

/** A test of a page's examples, which fails if `body` leaves a contract, a shader or a session untaken. */
export function testPage(path: string, body) {
  // Each command starts two processes, and a page may have several.
  test(path, { timeout: 600_000 }, async () => {
    const left = nodesOf(path).filter(({ type }) => type === 'code');
    /** The first block of that language and with that text in it, of those not yet taken. */
    const take = (lang, text = '') => {
      const index = left.findIndex((block) => block.lang === lang && block.value.includes(text));
      if (index < 0) throw new Error(`${path} has no ${lang} block with \`${text}\` in it.`);
      return left.splice(index, 1)[0].value;
    };
    const takeAll = (wanted) => left.filter(wanted).map((block) => left.splice(left.indexOf(block), 1)[0]);
    await body({ take, takeAll });
    const untested = left.filter(mustRun).map(({ position }) => `${path}:${position.start.line}`);
    expect(untested, 'No test in src/docs/ runs these blocks').toEqual([]);
  });
}

const tidied = (text) => text.split('\n').map((line) => line.trim().replace(/\s+/g, ' '));

/** Each line of `shown` is a line of `output`, in that order. Spacing is free, and `…` stands for any text. */
export function expectShown(output: string, shown: string) {
  const lines = tidied(output);
  for (const line of tidied(shown).filter(Boolean)) {
    const parts = line.split('…').map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    const index = lines.findIndex((one) => new RegExp(`^${parts.join('.*')}$`).test(one));
    expect(index, `The manual shows\n${line}\nand the output is\n${output}\n`).not.toBe(-1);
    lines.splice(0, index + 1);
  }
}
