// Data, references and verdicts know no structs. They see a workload in which each member, such as `ps.pos`, is an
// operand of its own, with the range and the data that the contract gives it or the nearest struct around it.
import type { Span } from '../base/diagnostic.ts';
import { getOrInsert } from '../base/maps.ts';
import { fail } from '../base/outcome.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import { evaluate, parseExpr } from '../contract/expr.ts';
import type { Data, Input, Operand, Output } from '../contract/kernel.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { isPadding, isPaddingMember, memberShape, operandOf, type Member } from '../tensor/struct.ts';
import type { Tensor, Workload } from './workload.ts';

/** What is given for `name`, or else for the nearest struct around it. */
function nearest<Value>(given: ReadonlyMap<string, Value> | undefined, name: string): Value | undefined {
  const end = name.lastIndexOf('.');
  return given?.get(name) ?? (end < 0 ? undefined : nearest(given, name.slice(0, end)));
}

/** Structs that share an address share their members too, and otherwise the layout is dense. */
function memberTensor({ name, span, shape, layout }: Tensor, member: Member): Tensor {
  const dense = denseLayout(memberShape(member, shape));
  const size = elementCount(member.shape);
  const strides = dense.strides.map((stride, axis) =>
    member.leads || axis >= shape.length ? stride : size * layout.strides[axis]!,
  );
  const laid = { ...dense, strides, offset: size * layout.offset };
  return { name: `${name}.${member.path}`, span, dtype: member.dtype, shape: dense.shape, layout: laid };
}

/** The tensor itself, where it holds no structs. */
export function membersOf(tensor: Tensor): Tensor[] {
  return tensor.struct?.members.map((member) => memberTensor(tensor, member)) ?? [tensor];
}

function checkPath({ name, struct }: Tensor, path: string, at: Span): void {
  const paths = struct!.members.map((member) => member.path);
  if (paths.some((one) => one === path || one.startsWith(`${path}.`))) return;
  const choices = didYouMean(path, paths) || ` It has ${listed(paths)}.`;
  fail('binding', `\`${struct!.name}\`, the element of \`${name}\`, has no member \`${path}\`.${choices}`, at);
}

/** Fails on a member that the contract names and the struct lacks, and on data that can suit only one member. */
export function checkMembers({ kernel, case: testCase, inputs, outputs }: Workload): void {
  const operands = [...kernel.inputs, ...kernel.outputs];
  [...inputs, ...outputs].forEach((tensor, i) => {
    if (!tensor.struct) return;
    for (const [path, { span }] of operands[i]!.members ?? []) checkPath(tensor, path, span);
    for (const [name, { kind, span }] of [...testCase.inputs, ...testCase.outputs]) {
      if (operandOf(name) !== tensor.name) continue;
      const path = name.slice(tensor.name.length + 1);
      if (path) checkPath(tensor, path, span);
      if ((kind !== 'values' && kind !== 'file') || tensor.struct.members.some((one) => one.path === path)) continue;
      const example = `members: { ${tensor.struct.members.find((one) => one.path.startsWith(path))!.path}: { ${kind}: … } }`;
      fail('binding', `\`${name}\` holds structs, so each member takes its own \`${kind}\`: \`${example}\`.`, span);
    }
  });
}

function memberOperand<Kind extends Operand>(operand: Kind, { name, dtype }: Tensor, { scope }: Workload): Kind {
  const ranges = new Map([...(operand.members ?? [])].flatMap(([path, { range }]) => (range ? [[path, range]] : [])));
  const path = name.slice(operand.name.length + 1);
  const range = nearest(ranges, path) ?? operand.range;
  const [lo, hi] = range?.map((end) => evaluate(end, scope)) ?? [];
  // As for an operand, on which the contract's reader sees it.
  if (range && !DTYPES[dtype].float && !isPadding(path) && range[1].tree.kind === 'number' && lo === 0 && hi === 1) {
    const holds = `The upper end is left out, so for \`${name}\`, which is ${dtype}, \`[0, 1]\` holds only 0.`;
    fail('binding', `${holds} Give it its own under \`members\`, such as \`[0, 2]\` for 0 and 1.`, range[1].span);
  }
  return { ...operand, name, range, element: undefined, members: undefined };
}

function flattened(workload: Workload): Workload {
  const { kernel, case: testCase, key } = workload;
  // An absent input has no data, so it stays whole.
  const split = (tensor: Tensor): Tensor[] => (tensor.name === key.absent ? [tensor] : membersOf(tensor));
  const inputs = workload.inputs.flatMap((tensor, i) =>
    split(tensor).map((one): [Tensor, Input] => {
      const input = kernel.inputs[i]!;
      return [one, one === tensor ? input : memberOperand(input, one, workload)];
    }),
  );
  const outputs = workload.outputs.flatMap((tensor, i) =>
    split(tensor).map((one): [Tensor, Output] => {
      const output = kernel.outputs[i]!;
      if (one === tensor) return [one, output];
      const { start } = output;
      const own =
        start.kind === 'input' ? { ...start, input: start.input + one.name.slice(tensor.name.length) } : start;
      return [one, { ...memberOperand(output, one, workload), start: own }];
    }),
  );
  const data = inputs.flatMap(([{ name, span }]): [string, Data][] => {
    const isBlank = isPaddingMember(name) && !testCase.inputs.has(name);
    const ranged = kernel.inputs.some(({ name: own, members }) => members?.has(name.slice(own.length + 1)));
    if (isBlank && !ranged) return [[name, { kind: 'constant', value: parseExpr('0', span), span }]];
    const given = nearest(testCase.inputs, name);
    return given ? [[name, given]] : [];
  });
  return {
    ...workload,
    whole: workload,
    kernel: { ...kernel, inputs: inputs.map(([, one]) => one), outputs: outputs.map(([, one]) => one) },
    case: { ...testCase, inputs: new Map(data) },
    inputs: inputs.map(([tensor]) => tensor),
    outputs: outputs.map(([tensor]) => tensor),
  };
}

const flat = new WeakMap<Workload, Workload>();

/** The workload itself, where it has no structs. */
export function byMember(workload: Workload): Workload {
  const hasStructs = !workload.whole && [...workload.inputs, ...workload.outputs].some(({ struct }) => struct);
  return hasStructs ? getOrInsert(flat, workload, () => flattened(workload)) : workload;
}
