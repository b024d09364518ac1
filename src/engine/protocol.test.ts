import { expect, test } from 'vitest';
import { serve } from './protocol.ts';
import { DOUBLE, engine, engineOn, project } from './testing.ts';

const SCOPE = { selection: {}, trusted: true };
const GATED = ['run', 'check', 'tune', 'export', 'threads'];
const two = project({ wgsl: { a: DOUBLE, b: `${DOUBLE}\n` } });

test.each(GATED)('%s checks its selection, and holds back a large project that is not trusted', async (kind) => {
  const kinds = [];
  const onEvent = (event) => kinds.push(event.kind);
  expect(await serve(engine, two, { ...SCOPE, kind, selection: { variant: 'c' } }, { onEvent })).toMatchObject({
    status: 'bad-selection',
    message: expect.stringContaining('no variant `c`'),
  });
  expect(await serve(engine, project({ len: 2 ** 23 }), { ...SCOPE, kind, trusted: false }, { onEvent })).toMatchObject(
    {
      status: 'untrusted',
      reason: expect.stringContaining('elements'),
    },
  );
  expect(kinds).toEqual(['adapter']);
});

test('a small project runs untrusted, and none runs without an adapter', async () => {
  const request = { ...SCOPE, kind: 'run', trusted: false, timing: false };
  const answer = await serve(engine, two, request);
  expect(structuredClone(answer)).toMatchObject({ status: 'done', value: { results: [{ verdict: 'pass' }, {}] } });
  expect(await serve(engineOn({ gpu: undefined }), two, request)).toEqual({ status: 'no-adapter' });
});

test.each([
  ['run', 'result', { status: 'stopped' }],
  ['check', 'result', { status: 'stopped' }],
  ['tune', 'lead', { status: 'done', value: { decisions: [{ search: { ended: 'stopped' } }] } }],
  ['export', 'lead', { status: 'stopped' }],
])('%s answers when it is stopped, and rejects when it is abandoned', async (kind, moment, answer) => {
  const endedBy = (control) => {
    const ending = new AbortController();
    const onEvent = (event) => event.kind === moment && ending.abort('enough');
    return serve(engine, two, { ...SCOPE, kind, fresh: true }, { [control]: ending.signal, onEvent });
  };
  expect(await endedBy('stop')).toMatchObject(answer);
  await expect(endedBy('signal')).rejects.toBe('enough');
});

test('a live check times nothing, and leaves out what is too large for a project that is not trusted', async () => {
  // Small on the written case, and past the limit on any other.
  const variant = { scratch: [{ name: 'spare', shape: [`1 + ${2 ** 24} * min(1, (len - 10) * (len - 10))`] }] };
  const request = { ...SCOPE, kind: 'check', live: true, trusted: false };
  const { value } = await serve(engine, project({ variant }), request);
  expect(value.results[0]).toMatchObject({ verdict: 'pass', generated: false, medianNs: null });
  expect(value.results.filter(({ generated, case: name }) => generated && !name.startsWith('len=10 '))).toEqual([]);
  expect(value.audits[0].notes.join()).toContain('too large to run before the project is trusted');
});
