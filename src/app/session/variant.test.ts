import { beforeEach, expect, test } from 'vitest';
import { openSession, update, useSession } from './store.ts';
import { chooseVariant, chosenVariant } from './variant.ts';

const variants = ['a', 'b', 'c'].map((name) => ({ name, files: [`${name}.wgsl`] }));
const outline = { kernels: [{ name: 'k', variants }] };
const chosen = () => chosenVariant(useSession.getState())?.name;
const ran = (...verdicts) =>
  useSession.setState({ rows: verdicts.map((verdict, i) => ({ result: { variant: variants[i].name, verdict } })) });
const edit = () => useSession.setState({ project: new Map() });

beforeEach(() => {
  openSession({ project: new Map(), origin: 'new', trusted: true, file: 'b.wgsl' });
  useSession.setState({ outline });
});

test('until one is chosen, it is one that fails, or else the one in the editor, unless that was skipped', () => {
  expect(chosen()).toBe('b');
  ran('pass', 'skipped', 'pass');
  expect(chosen()).toBe('a');
  ran('pass', 'pass', 'fail');
  expect(chosen()).toBe('c');
});

test('the variant that is edited stays chosen, whatever the results', () => {
  ran('pass', 'pass', 'fail');
  edit();
  for (const verdict of ['error', 'pass']) {
    ran('pass', verdict, 'fail');
    expect(chosen()).toBe('b');
  }
});

test('a choice outlasts a contract that has no kernel, and a visit to a file of no variant', () => {
  chooseVariant('c');
  useSession.setState({ file: 'contract.fkc.md' });
  edit();
  useSession.setState({ outline: { kernels: [] } });
  useSession.setState({ file: 'reference.js' });
  useSession.setState({ outline });
  expect(chosen()).toBe('c');
});

test('opening another variant’s file chooses it and drops the tune values, unless two are compared', () => {
  update('sides', { main: { set: { TILE: 8 } } });
  useSession.setState({ file: 'a.wgsl' });
  expect([chosen(), useSession.getState().sides.main]).toEqual(['a', {}]);
  update('sides', { other: { variant: 'c' } });
  useSession.setState({ file: 'c.wgsl' });
  expect(chosen()).toBe('a');
});
