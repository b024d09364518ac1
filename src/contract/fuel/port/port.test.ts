import { expect, test } from 'vitest';
import { lowerProject } from '../../../engine/lower.ts';
import { KEYWORDS, RESERVED } from '../../../wgsl/syntax/words.ts';
import { cpu, FRONT, inputs, outputs, resolve } from '../../testing.ts';
import { writtenAt } from '../registry/fields.ts';
import { cost } from '../registry/testing.ts';
import { port, portable } from './port.ts';

function sectionOf(keys: Record<string, string | null>) {
  const text = FRONT + cpu(keys);
  return portable(writtenAt('c.fkc.md', text, resolve(text).sections[0]!.line)!.root);
}

/** The port's files, once they have lowered without a word of complaint. */
function ported(keys: Record<string, string | null>) {
  const project = port(sectionOf(keys)!, (name) => KEYWORDS.has(name) || RESERVED.has(name));
  const { modules, diagnostics } = lowerProject(project);
  expect(diagnostics).toEqual([]);
  expect(modules).not.toEqual([]);
  const [contract, wgsl, js] = [...project.values()] as [string, string, string];
  return { contract, wgsl, js };
}

const withParams = (accept: string, fields: string) =>
  accept.replace(/ }$/, `, op_params: { fields: { ${fields} } } }`);

test('a matmul gets its dims from its rule, and keeps its op, cost and the params that are no dims', () => {
  const { contract } = ported({
    op_kind: 'MatMul',
    accept: withParams(
      inputs(
        'name: a, dtype_class: float, rank: any',
        'name: b, dtype_class: float, shape_constraint: "divisible(k, 32)"',
      ),
      'm: { kind: usize }, alpha: { kind: f64 }, axes: { kind: Vec<usize> }',
    ),
    return: outputs('name: out, dtype_rule: passthrough(a), shape_rule: "matmul(a, b)"'),
    cost: cost('flops: "2 * batch * m * n * k", bytes_moved: "tiles * 4"'),
  });
  expect(contract).toContain('op_kind: MatMul');
  expect(contract).toContain('{ name: a, dtypes: [F32, F16], shape: [batch, m, k] }');
  expect(contract).toContain('shape: [batch, m, n]');
  expect(contract).toContain('fields:\n      alpha: { kind: f32 }\nreturn');
  expect(contract).toContain('cost: { flops: 2 * batch * m * n * k }');
  expect(contract).toContain('where: [k % 32 == 0]');
  expect(contract).toMatch(/left out: `axes`[^]*It was `tiles \* 4`/);
});

test('constraints tie axes together, and a reduction drops the last', () => {
  const { contract } = ported({
    accept: withParams(
      inputs('name: x, dtypes: [F32], rank: 2..=4', 'name: w, dtypes: [U8], rank: 1, shape_constraint: last_dim_eq=x'),
      'cols: { kind: usize, constraint: "== x.dim[-1]" }',
    ),
    return: outputs('name: out, shape_rule: "reduce(x, dims, keepdim)"'),
    cost: cost('flops: "x.dim[0] * x.dim[-1]"'),
  });
  expect(contract.match(/shape: \[.*?\]/g)).toEqual(['shape: [x_d0, cols]', 'shape: [cols]', 'shape: [x_d0]']);
  expect(contract).toContain('flops: x_d0 * cols');
  expect(contract).toContain('`w` is U32 here');
});

test('names that WGSL or JavaScript reserve get others', async () => {
  const { contract, js } = ported({
    accept: inputs(
      'name: in, dtypes: [F32]',
      'name: filter, dtypes: [F32]',
      'name: "a b", dtypes: [F32], optional: true',
    ),
    return: outputs('name: target, shape_rule: same_as(in)'),
  });
  expect(contract).toContain('bind: { filter_: filter, target_: target }');
  const target = new Float64Array(2);
  new Function(js.replace('export default', 'return'))()({ target });
  expect([...target]).toEqual([1, 1]);
});

test('an output in place of its namesake is renamed', () => {
  const { contract } = ported({
    accept: inputs('name: out, dtypes: [I32]'),
    return: outputs('name: out, aliasing: in_place(out)'),
  });
  expect(contract).toContain(
    '{ name: out_result, dtype_rule: passthrough(out), shape: [len], aliasing: in_place(out) }',
  );
});

test('a section of F16 alone gains a key that every adapter runs', () => {
  const { contract } = ported({
    accept: inputs('name: x, dtypes: [F16]'),
    return: outputs('name: out, dtype_rule: fixed(F16)'),
  });
  expect(contract).toMatch(/dtypes: \[F32, F16\][^]*passthrough\(x\)/);
});

test('a describe-only section can be ported, and one with no dtype that runs cannot', () => {
  expect(ported({ registrable: 'false', op_kind: null }).contract).toContain('kernel: neg');
  expect(sectionOf({ accept: inputs('name: x, dtypes: [F64, BF16]') })).toBeUndefined();
});
