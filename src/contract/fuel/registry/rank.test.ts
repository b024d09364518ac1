import { describe, expect, test } from 'vitest';
import { inputs, resolve, webGpu } from '../../testing.ts';
import { coverageOf } from './coverage.ts';
import { amountOf } from './formula.ts';
import { parseCeiling, parseDims, parseLayouts } from './query.ts';
import { candidatesOf, Registry } from './registry.ts';
import { ask, candidates, cost, flags } from './testing.ts';

const DENSE = flags('contiguous: required');
const ANY = 'contiguous: accepted, strided: accepted, broadcast_stride0: accepted';
const STRIDED = { accept: flags(ANY), caps: '{ awkward_layout_strategy: handles_strided }' };

describe('the registry', () => {
  const all = candidates({
    a: {},
    b: {},
    gpu: { backend: 'Cuda', accept: inputs('name: x, dtypes: [F32, F16]') },
    fused: { op_kind: null, fused_op: 'Neg', return: '{ bundle: [{ name: y, dtype_rule: fixed(F32) }, {}] }' },
  });

  test('holds every candidate of a key, and keeps fused ops apart', () => {
    const { primitive, fused } = new Registry(all);
    expect(primitive.lookup('Neg', ['F32', 'F32'], ['Cpu']).map(({ section }) => section)).toEqual(['a', 'b']);
    expect(primitive.keys('Neg').map(String)).toEqual(['F32,F32', 'F16,F16']);
    expect(fused.lookup('Neg', ['F32', 'F32']).map(({ record }) => record.bundleSlotNames)).toEqual([['y', 'slot1']]);
    expect(() => ask(all)).toThrow('both a primitive and a fused op');
    expect(ask(all, { kind: 'fused' }).order).toEqual(['fused wins']);
  });

  test('counts coverage by op, backend and dtype', () => {
    expect(coverageOf(all)).toMatchObject({
      dtypes: ['F32', 'F16'],
      rows: [
        { kind: 'fused', backend: 'Cpu', counts: { F32: 1 } },
        { kind: 'primitive', backend: 'Cpu', counts: { F32: 2 }, sections: ['a', 'b'] },
        { kind: 'primitive', backend: 'Cuda', counts: { F32: 1, F16: 1 } },
      ],
    });
  });

  test.each([
    [{ op: 'Negg' }, 'Did you mean `Neg`?'],
    [{ dtypes: ['F32'] }, 'It has `F32,F32`.'],
    [{ backends: ['Metal'] }, 'It is on `Cpu`.'],
    [{ layouts: 'strided,strided' }, 'The query gives 2 layouts, but this key has 1 input.'],
  ])('says what it has in place of %o', (query, message) => {
    expect(() => ask(candidates({ a: {} }), query)).toThrow(message);
  });
});

describe('cost', () => {
  test('is the slower of compute and memory, plus overhead, at the rates of the backend', () => {
    const formulas = cost('flops: "3 * n", bytes_moved: "8 * n * dtype_bytes", overhead_ns: 500');
    const both = candidates({ cpu: { cost: formulas }, gpu: { cost: formulas, backend: 'Vulkan' } });
    const ranking = ask(both);
    expect(ranking.order).toEqual(['gpu wins', 'cpu cost']);
    expect(ranking.candidates.map(({ totalNs }) => totalNs.value)).toEqual([1300, 8500]);
  });

  test('that is unknown never wins as a zero, and says what it lacks', () => {
    const ranking = ask(
      candidates({
        silent: { cost: cost('overhead_ns: 1') },
        unbound: { cost: cost('flops: "0", bytes_moved: "rows * x.dim[1] * prod(a, b)"') },
        slow: { cost: cost('flops: "1000 * n"') },
      }),
    );
    expect(ranking.order).toEqual(['slow wins', 'silent cost', 'unbound cost']);
    expect(ranking).toMatchObject({ certain: false, lacks: ['rows', 'x.dim[1]', 'prod(a,b)'] });
    expect(ranking.candidates[2]!.why).toContain('lacks `rows`');
  });

  test('has no value where it divides by zero or is negative', () => {
    const scope = parseDims('n = 0, prod(a, b)=6');
    expect(amountOf('1 / n', scope)).toMatchObject({ value: null, problem: '`1 / n` divides by zero' });
    expect(amountOf('n - 1', scope).value).toBeNull();
    expect(amountOf('max(n, prod(a,b))', scope).value).toBe(6);
  });

  test('ties go to tighter bounds, then less memory', () => {
    const memory = (bytes: number) => ({ cost: cost(`flops: "n", memory: { device_bytes: ${bytes} }`) });
    const all = candidates({ loose: { precision: '{ max_ulp: 2 }' }, large: memory(9), small: memory(1) });
    expect(ask(all).order).toEqual(['small wins', 'large cost', 'loose precision']);
  });
});

describe('layouts', () => {
  const rivals = (flops: string) =>
    candidates({ dense: { accept: DENSE }, strided: { ...STRIDED, cost: cost(`flops: "${flops}"`) } });

  test('a copy is priced before ranking, so either side can win', () => {
    expect(ask(rivals('2 * n')).order).toEqual(['dense wins', 'strided cost']);
    expect(ask(rivals('2 * n'), { layouts: 'strided' }).order).toEqual(['strided wins', 'dense copy']);
    const { order, candidates } = ask(rivals('9 * n'), { layouts: 'strided' });
    expect(order).toEqual(['dense wins', 'strided cost']);
    expect(candidates[0]!.copyNs.value).toBe((2 * 4000) / 4 + 40);
  });

  test('without costs, needing no copy decides', () => {
    expect(ask(rivals('9 * n'), { layouts: 'strided', dims: '' }).order).toEqual(['strided wins', 'dense layout']);
  });

  test('a shape sizes the copy, and gives `n`', () => {
    const [dense] = ask(rivals('9 * n'), { layouts: 'strided:10x20', dims: '' }).candidates;
    expect([dense!.kernelNs.value, dense!.copyNs.value]).toEqual([200, 440]);
  });

  test.each([
    [ANY, 'handles_strided', 'strided+broadcast', 'direct'],
    [ANY, 'handles_strided', 'reversed', 'copy'],
    [ANY, 'handles_strided', 'offset', 'copy'],
    [ANY, 'requires_contiguous', 'strided', 'copy'],
    [`${ANY}, awkward_layout_strategy: contiguize_internally`, 'requires_contiguous', 'strided', 'internal'],
    ['contiguous: required, start_offset: accepted', 'requires_contiguous', 'offset', 'direct'],
    ['strided: accepted, broadcast_stride0: required, broadcast_axes: [0]', 'handles_strided', '', 'refused'],
  ])('{ %s } under %s takes %s: %s', (layout, strategy, layouts, handling) => {
    const only = candidates({ a: { accept: flags(layout), caps: `{ awkward_layout_strategy: ${strategy} }` } });
    expect(ask(only, { layouts }).candidates[0]).toMatchObject({
      inputs: [{ handling }],
      lost: handling === 'refused' ? 'layout' : null,
    });
  });
});

describe('precision', () => {
  test('silence fails a floor, and so does a looser bound', () => {
    const all = candidates({
      loose: { precision: '{ max_ulp: 3 }' },
      other: { precision: '{ max_absolute: 0 }' },
      fine: { precision: '{ max_ulp: 2 }' },
    });
    expect(ask(all, { floor: { maxUlp: 2 } }).order).toEqual(['fine wins', 'loose precision', 'other precision']);
    expect(ask(all, { floor: { bitStable: true } }).order).not.toContainEqual(expect.stringContaining('wins'));
  });

  test('a bit-stable candidate is preferred to a faster one', () => {
    const stable = { precision: '{ bit_stable_on_same_hardware: true }', cost: cost('flops: "9 * n"') };
    expect(ask(candidates({ fast: {}, stable })).order).toEqual(['stable wins', 'fast precision']);
  });

  test("several bounds are one joint claim on WebGpu, and each a claim on Fuel's backends", () => {
    const precision = '{ max_ulp: 1, max_absolute: 0.5 }';
    const all = [
      ...candidates({ cpu: { precision } }),
      ...candidatesOf(resolve(webGpu({ op_kind: 'Neg', precision, cost: '{ flops: n }' })).sections),
    ];
    expect(ask(all, { floor: { maxUlp: 1 } }).order).toEqual(['cpu wins', 'copy precision']);
    expect(ask(all, { floor: { maxUlp: 1, maxAbsolute: 0.5 } }).order).toEqual(['copy wins', 'cpu cost']);
  });
});

test('a mistyped query is refused, not read as something else', () => {
  for (const dims of ['n', 'n=', 'n=-1', 'n=1,000', 'n=x']) expect(() => parseDims(dims), dims).toThrow('is not a dim');
  expect(() => parseLayouts('stridd')).toThrow('is not a layout');
  expect(() => parseLayouts('strided:4y4')).toThrow('is not a shape');
  expect(() => parseCeiling('-1')).toThrow('is not a ceiling');
});
