import { expect, test } from 'vitest';
import { untried } from '../../tune/results.ts';
import { csvOf } from './export.ts';

function csv(name, candidate = {}) {
  const choice = { variant: 'v', config: { T: -2 } };
  const decision = {
    ...{ kernel: 'k', case: name, dtypes: ['F32'], dims: { len: 4 }, source: 'tuned', outdated: false },
    ...{ winner: choice, baseline: null, variants: [{ tune: [{ name: 'T' }, { name: 'toString' }] }] },
    candidates: [{ ...untried({ ...choice, id: 'v T=-2' }), ...candidate }],
  };
  return csvOf([decision], { name: 'GPU', software: true });
}

test('a row has numbers bare, text quoted, and nothing for what is missing', () => {
  const [titles, row] = csv('one', { medianNs: 1.5, reason: 'a "b",\nc' }).split('\r\n');
  expect(titles).toContain('"dims.len","variant","config.T","config.toString","winner","baseline","status","medianNs"');
  expect(row).toBe(
    '"k","one","F32",4,"v",-2,,true,false,"not-tried",1.5,,,0,,,,,"a ""b"",\nc","tuned",false,"GPU",true',
  );
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t1', '\r1', '＝1'])('%j stays text', (name) => {
  expect(csv(name)).toContain(`,"'${name}",`);
});

test('so does a formula after a character at which a spreadsheet may split the line', () => {
  expect(csv('a;=1\t@2\n+3')).toContain(`"a;'=1\t'@2\n'+3"`);
});
