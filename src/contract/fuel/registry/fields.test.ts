import { expect, test } from 'vitest';
import { resolve, webGpu } from '../../testing.ts';
import { recordFieldsOf, writtenAt } from './fields.ts';
import { contract } from './testing.ts';

/** For each field of the last record, the text that its source marks and its value. */
function sources(text: string) {
  const { file, line, records } = resolve(text).sections.at(-1)!;
  const fields = recordFieldsOf(records.at(-1)!, writtenAt(file, text, line)!, new Map([['len', 4]]));
  return Object.fromEntries(
    fields.map(({ name, source, amount }) => {
      const marked = source && text.split('\n')[source.line - 1]!.slice(source.column - 1, source.endColumn - 1);
      return [name, amount ? `${marked} = ${amount.value ?? `? ${amount.lacks}`}` : marked];
    }),
  );
}

test('a field leads to where it is written, in the front matter too', () => {
  expect(sources(contract({ a: {}, b: {} }))).toMatchObject({
    backend: 'Cpu',
    'kernel source': 'portable',
    kernel: 'demo::b',
    dtypes: '[F32]',
    flops: 'n = ? n',
  });
});

test("a variant's own claims lead to the variant", () => {
  const variants =
    '[{ variant: a, entry_point: a.wgsl }, { variant: b, entry_point: b.wgsl, cost: { flops: 2 * len } }]';
  expect(sources(webGpu({ variants, cost: '{ flops: len }', precision: '{ max_ulp: 1 }' }))).toMatchObject({
    kernel: 'b.wgsl',
    backend: null,
    flops: '2 * len = 8',
    precision: '{ max_ulp: 1 }',
  });
});
