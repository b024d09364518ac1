import { expect, test } from 'vitest';
import { readReply } from './reply.ts';

const CALL = {
  source: 'export default function () {\n}',
  exportName: 'default',
  argument: { out: new Float64Array(3), len: 3 },
  outputs: ['out'],
  timeLimitMs: 1000,
};

test('takes outputs of the right type and length', () => {
  const outputs = [Float64Array.of(1, 2, 3)];
  expect(readReply({ kind: 'done', outputs }, CALL)).toEqual({ ok: true, outputs });
});

test('takes the lines that were logged, up to a limit, and ignores a log that is no text', () => {
  const logsIn = (logged) => readReply({ kind: 'threw', text: 'Error', logged }, CALL).logs;
  expect(logsIn({ text: 'a\n\nb\n', dropped: 1 })).toEqual(['a', '', 'b', '… and 1 more line.']);
  expect(logsIn({ text: 'a\n'.repeat(1e6), dropped: 0 })).toHaveLength(100);
  expect(logsIn({ text: 7, dropped: 0 })).toBeUndefined();
});

test.each([
  ['nothing', null],
  ['no outputs', { kind: 'done', outputs: [] }],
  ['a short output', { kind: 'done', outputs: [new Float64Array(2)] }],
  ['an output too many', { kind: 'done', outputs: [new Float64Array(3), new Float64Array(3)] }],
  ['another type', { kind: 'done', outputs: [[1, 2, 3]] }],
  ['a message that is no text', { kind: 'threw', text: {} }],
])('refuses a reply with %s', (_, data) => {
  expect(readReply(data, CALL)).toMatchObject({ ok: false, message: expect.stringContaining('usable') });
});

test('cuts a long message, and drops a line that is not in the file', () => {
  for (const line of [-1, 1.5, 3, '1']) {
    const reply = readReply({ kind: 'threw', text: 'x'.repeat(1e6), line }, CALL);
    expect(reply.message.length).toBeLessThan(600);
    expect(reply.line).toBeUndefined();
  }
});
