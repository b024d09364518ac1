// The inputs and expected values that the page carries. Random numbers do not compress, so uniform ones are drawn again.
import { deflateSync } from 'fflate';
import { fromUint8Array } from 'js-base64';
import { formatNumber } from '../base/count.ts';
import { fail } from '../base/outcome.ts';
import { inputRecipes } from '../plan/data.ts';
import { memberViewsOf } from '../plan/stored.ts';
import type { Operand } from '../runtime/choose.ts';
import { decode, DTYPES, encode, type Dtype } from '../tensor/dtype.ts';
import { stateOf } from '../tensor/random.ts';
import { isPaddingMember, operandOf } from '../tensor/struct.ts';
import { TEXTURE_FORMATS, type TextureFormat } from '../tensor/texture.ts';
import type { Values } from '../tensor/values.ts';
import { floatsOf, integersIn, outputsOf } from '../verify/outputs.ts';
import { poisonsOf } from '../verify/poison.ts';
import { orderGroupsOf, rowRulesOf } from '../verify/rows.ts';
import { toleranceFor, type Precision } from '../verify/tolerance.ts';
import { redraw, type Draw, type Packed } from './embedded/data.ts';
import { EXACT, SLACK_BIAS, type Bounds, type OperandData } from './embedded/verify.ts';
import type { BoundOperand } from './operands.ts';
import { MAX_PAGE_BYTES, type VerifiedPlan } from './types.ts';

const PROBE_BYTES = 2 ** 16;

/** Assay's tolerance, in numbers that the page can apply. */
export function boundsOf(dtype: Dtype, precision: Precision, want: Values, texture?: TextureFormat): Bounds {
  const { terms, text } = toleranceFor(dtype, precision, want, 0, texture);
  const exact = { relative: 0, floor: 0, absolute: -1, ulp: -1, text };
  if (!DTYPES[dtype].float || terms) return { ...exact, ...terms };
  // JSON has no infinity.
  const finite = (bound: number | null, absent: number): number => Math.min(bound ?? absent, Number.MAX_VALUE);
  const { maxRelative, maxAbsolute, maxUlp } = precision;
  const declared = { ...exact, relative: finite(maxRelative, 0), absolute: finite(maxAbsolute, -1) };
  const { codec, step, normalized } = TEXTURE_FORMATS[texture ?? 'r32float'].channel;
  if (!codec || maxUlp === null) return { ...declared, ulp: finite(maxUlp, -1) };
  // The page counts the steps of an f32, and a format of under 32 bits has larger ones.
  const absolute = Math.max(declared.absolute, finite((Math.floor(maxUlp) + 0.5) * step.absolute, 0));
  return { ...declared, absolute, ulp: normalized ? -1 : finite(maxUlp * step.relative * 2 ** 23, 0) };
}

/** Null where every element has the plain bounds. */
function marksOf(slack: Float32Array | undefined, integers: Uint8Array | null): number[] | null {
  if (!integers && !slack?.some(Boolean)) return null;
  return Array.from(integers ?? slack!, (_, i) => {
    if (integers?.[i]) return EXACT;
    return slack?.[i] ? Math.ceil(Math.log2(Math.min(slack[i], 2 ** 128))) + SLACK_BIAS : 0;
  });
}

/** Null unless the page's own code draws exactly these bytes. */
function drawOf(name: string, operand: Operand, recipe: string, bytes: Uint8Array): Draw | null {
  const [kind, lo, hi, seed] = recipe.split(' ');
  if (kind !== 'uniform' || DTYPES[operand.dtype].half || bytes.length === 0) return null;
  const [from, to] = [lo, hi].map((end) => (operand.dtype === 'F32' ? Number(end) : Math.ceil(Number(end))));
  let [least, most] = [Infinity, -Infinity];
  for (const value of decode(operand.dtype, bytes)) {
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  const draw = { state: stateOf(Number(seed), name), from: from!, span: to! - from!, least, most };
  const again = new Uint8Array(redraw(operand, JSON.parse(JSON.stringify(draw)) as Draw));
  return again.every((byte, i) => byte === bytes[i]) ? draw : null;
}

function shrinks(bytes: Uint8Array): boolean {
  const start = Math.max(0, (bytes.length - PROBE_BYTES) >> 1);
  const probe = bytes.subarray(start, start + PROBE_BYTES);
  return deflateSync(probe, { level: 1 }).length < 0.8 * probe.length;
}

/** An operand, or for structs each member, with where that lies in the operand's buffer. */
function arraysOf(port: BoundOperand): (BoundOperand & Pick<OperandData, 'member'>)[] {
  if (!port.tensor.structs) return [port];
  return memberViewsOf({ ...port.tensor, name: '' }).map((tensor) => {
    const { shape, strides, offset } = tensor.layout;
    const output = port.output && port.output + tensor.name;
    return {
      ...port,
      name: port.name + tensor.name,
      output,
      tensor,
      member: { dtype: tensor.dtype, shape, strides, offset },
    };
  });
}

/** `blocks` are in base 64. Fails on a case whose data is past the limit. */
export function testDataOf(
  verifiedPlan: VerifiedPlan,
  ports: BoundOperand[],
  operands: Record<string, Operand>,
): { testData: OperandData[]; blocks: string[] } {
  const { project, workload, precision, inputs, expected, accepted, slack } = verifiedPlan;
  const { plan } = verifiedPlan.planned;
  const recipes = inputRecipes(workload, project);
  const parts = ports.flatMap(arraysOf).flatMap((port) => {
    const given = port.first === null ? null : inputs.get(port.name);
    const want = port.output === null ? undefined : (expected.get(port.output) ?? accepted.get(port.output));
    if (given === undefined || (isPaddingMember(port.name) && !given && !want)) return [];
    const operand = { ...operands[operandOf(port.name)]!, ...port.member };
    const draw = given && drawOf(port.name, operand, recipes.get(port.name)?.key ?? '', given);
    return { ...port, operand, given, want, draw };
  });
  const total = parts.reduce(
    (sum, { given, draw, want, operand }) =>
      sum + (given && !draw ? given.length : 0) + (want?.length ?? 0) * DTYPES[operand.dtype].bytes,
    0,
  );
  if (total > MAX_PAGE_BYTES) {
    const sizes = `${formatNumber(total)} bytes of data, and the limit is ${formatNumber(MAX_PAGE_BYTES)}`;
    fail(
      'export-limit',
      `The HTML page is left out: it would hold ${sizes}. Export a smaller case for one.`,
      workload.case.span,
    );
  }

  const blocks: string[] = [];
  const pack = (bytes: Uint8Array): Packed => {
    const deflated = shrinks(bytes);
    return { block: blocks.push(fromUint8Array(deflated ? deflateSync(bytes, { level: 1 }) : bytes)) - 1, deflated };
  };
  const expectedOf = (output: string, want: Values): OperandData['expected'] => {
    const planned = outputsOf(plan).find(({ name }) => name === output)!;
    const { dtype } = planned;
    const integers = integersIn(plan, planned)?.subarray(0, want.length) ?? null;
    const marks = marksOf(slack.get(output), integers);
    return {
      values: pack(encode(dtype, want)),
      bounds: boundsOf(dtype, precision, floatsOf(want, integers), planned.texture),
      marks: marks && pack(new Uint8Array((DTYPES[dtype].half ? Uint16Array : Uint32Array).from(marks).buffer)),
      ...(accepted.has(output) && { accepted: true }),
    };
  };
  const rules = rowRulesOf(workload);
  const rowsOf = (output: string | null): Pick<OperandData, 'valid' | 'order'> => {
    const valid = rules.find(({ name }) => name === output)?.valid;
    const order = orderGroupsOf(rules).findIndex((names) => names.includes(output!));
    return { ...(valid && { valid: parts.find((port) => port.output === valid)!.name }), ...(order >= 0 && { order }) };
  };
  const testData = parts.map(({ name, member, tensor, output, given, draw, want }): OperandData => {
    return {
      name,
      member,
      input: draw ? { draw } : given && pack(given),
      expected: want ? expectedOf(output!, want) : null,
      ...rowsOf(output),
      poisons: poisonsOf(tensor),
    };
  });
  return { testData, blocks };
}
