import fc from 'fast-check';
import { expect, test } from 'vitest';
import { adoption } from './adopt.ts';
import { FILES, resolve, webGpu } from './testing.ts';

const contract = (tune, more = '') =>
  webGpu({ variants: `\n  - variant: plain\n    entry_point: a.wgsl\n    tune:${tune}${more}` });

function adopt(text, config, ...others) {
  const project = new Map(Object.entries({ 'c.fkc.md': text, ...FILES }));
  const outcome = adoption(project, [{ kernel: 'copy', variant: 'plain', config }, ...others]);
  return outcome.ok ? (outcome.value.files[0]?.[1] ?? 'unchanged') : outcome.problems[0].message;
}

test.each([
  [' { A: [1,  2, 0x10], B: [4, 8] } # both', { A: 16, B: 8 }, ' { A: [0x10,  2, 1], B: [8, 4] } # both'],
  [' { A: [false, true], B: [0.5, 1.50] }', { A: 1, B: 1.5 }, ' { A: [true, false], B: [1.50, 0.5] }'],
  [
    '\n      A: # sizes\n        - 8   # small\n        - 16\n        # risky\n        - 128 # large',
    { A: 128 },
    '\n      A: # sizes\n        # risky\n        - 128 # large\n        - 16\n        - 8   # small',
  ],
  [
    '\n      A: [\n        1, # one\n        2 # two\n        ]',
    { A: 2 },
    '\n      A: [\n        2, # two\n        1 # one\n        ]',
  ],
])('moves values and their comments, and nothing else, in%s', (before, config, after) => {
  for (const ending of ['\n', '\r\n', '\r']) {
    const file = (tune) => `\uFEFF# µ 😀\n\n${contract(tune)}\nprose [1, 2]\n`.replaceAll('\n', ending);
    expect(adopt(file(before), config)).toBe(file(after));
  }
});

test('finds the list among others of its name, and at the top level', () => {
  const other = webGpu({ kernel: 'other', variants: '[{ variant: plain, entry_point: a.wgsl, tune: { A: [1, 2] } }]' });
  const second = '\n  - { variant: second, entry_point: b.wgsl, tune: { A: [1, 2] } }';
  expect(adopt(other + contract(' { A: [1, 2] }', second), { A: 2 })).toBe(other + contract(' { A: [2, 1] }', second));
  const top = (tune) => webGpu({ variant: 'plain', variants: null, entry_point: 'a.wgsl', tune });
  expect(adopt(top('{ A: [1, 2] }'), { A: 2 })).toBe(top('{ A: [2, 1] }'));
});

test('says why where it cannot, and changes nothing that is first already', () => {
  const text = contract(' { A: [1, 2] }');
  expect(adopt(text, { A: 1 })).toBe('unchanged');
  expect(adopt(text, { A: 3 })).toContain('does not list 3');
  expect(adopt(text, { B: 1 })).toContain('no tune value `B`');
  expect(adopt(text, { A: 2 }, { kernel: 'copy', variant: 'plain', config: { A: 1 } })).toContain('both 2 and 1');
  // Two variants cannot share a list, since a contract may have no anchors.
  const shared = contract(' &t { A: [1, 2] }', '\n  - { variant: second, entry_point: b.wgsl, tune: *t }');
  expect(adopt(shared, { A: 2 })).toContain('no tune value `A`');
});

test('the chosen value comes first, and the space is kept', () => {
  const values = fc.uniqueArray(fc.integer({ min: -9, max: 999 }), { minLength: 2, maxLength: 6 });
  const property = fc.property(values, fc.nat(), fc.boolean(), (list, pick, flow) => {
    const value = list[1 + (pick % (list.length - 1))];
    const text = contract(`\n      A:${flow ? ` [${list}]` : list.map((one) => `\n      - ${one} # ${one}`).join('')}`);
    const edited = adopt(text, { A: value });
    const now = resolve(edited).kernels[0].variants[0].tune[0].values;
    expect([now[0], now.toSorted()]).toEqual([value, list.toSorted()]);
    if (!flow) expect(edited.split('\n').sort()).toEqual(text.split('\n').sort());
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
