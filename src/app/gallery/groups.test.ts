import { readdirSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { GROUPS } from './groups.ts';

const examples = readdirSync(new URL('../../../public/examples/', import.meta.url)).sort();
const PICTURES = new URL('pictures/', import.meta.url);

it('has each example in one group', () => {
  expect(GROUPS.flatMap(({ ids }) => ids).sort()).toEqual(examples);
});

it('has a small picture of each example, and no other: `npm run pictures` makes them', () => {
  const files = readdirSync(PICTURES);
  expect(files.map((file) => file.replace(/\.webp$/, '')).sort()).toEqual(examples);
  for (const file of files) expect(statSync(new URL(file, PICTURES)).size, file).toBeLessThan(40_000);
});
