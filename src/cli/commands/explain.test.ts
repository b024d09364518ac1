import { join } from 'node:path';
import { expect, test } from 'vitest';
import { candidates, contract, cost, flags, ledgerText } from '../../contract/fuel/registry/testing.ts';
import { tempFolder } from '../testing.ts';
import { explain } from './explain.ts';

const SECTIONS = {
  dense: { accept: flags('contiguous: required') },
  strided: {
    accept: flags('strided: accepted, awkward_layout_strategy: handles_strided'),
    cost: cost('flops: "2 * n"'),
  },
};
const CALL = { op: 'Neg', dtypes: 'f32,f32', dims: 'n=1000', backend: 'cpu' };

test('ranks each record once, with its reason, whatever else is broken', () => {
  const folder = tempFolder({ 'a.fkc.md': contract(SECTIONS), 'b.fkc.md': contract({ broken: { cost: null } }) });
  const output = explain([folder, join(folder, 'a.fkc.md')], { ...CALL, layouts: 'strided' });
  expect(output).toMatchObject({
    failed: false,
    document: { winner: 'strided', candidates: [{ lost: null }, { name: 'dense', lost: 'copy' }] },
    diagnostics: [{ severity: 'warning', code: 'ContractErrors' }],
  });
  expect(output.lines!().join('\n')).toMatch(/dense +Cpu +1.00 µs +2.04 µs +3.04 µs.*\n +Without its dense copy/);
});

test('honours a ledger, and fails where nothing meets the floor', () => {
  const folder = tempFolder({
    'a.fkc.md': contract(SECTIONS),
    'good.json': ledgerText([candidates(SECTIONS)[1]!, 'max_ulp']),
    'empty.json': '[]',
    'bad.json': '[\n{}]',
  });
  const using = (name: string) => explain([folder], { ...CALL, maxUlp: '0', ledger: join(folder, name) });
  expect(using('good.json').document).toMatchObject({ winner: 'strided' });
  expect(using('empty.json')).toMatchObject({ failed: true, document: { winner: null } });
  expect(() => using('bad.json')).toThrow('bad.json:2:1: Measurement 1 has no `backend`.');
});
