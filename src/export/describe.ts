// What the top of each file says about buffers and launches.
import { counted, formatNumber } from '../base/count.ts';
import { elementBytes, type PlanTensor } from '../plan/plan.ts';
import type { Operand, Program } from '../runtime/choose.ts';
import { compute } from '../runtime/formula.ts';
import { instantiate, wordBytes } from '../runtime/program.ts';
import { isDense } from '../tensor/layout.ts';
import { formatShape } from '../tensor/shape.ts';
import type { BoundOperand } from './operands.ts';
import type { Shipment } from './shipment.ts';
import type { Fact } from './types.ts';

function structsText({ struct, shape }: NonNullable<PlanTensor['structs']>): string {
  const members = struct.members.map(({ path, offset }) => `${path} at ${offset}`).join(', ');
  return `${struct.name} ${formatShape(shape)}, ${counted(struct.bytes, 'byte')} apart (${members})`;
}

function portText({ name, tensor, output }: BoundOperand, operand: Operand): string {
  const { role, dtype, shape, strides, offset, bytes } = operand;
  const roles = {
    input: 'input',
    output: 'output',
    'in-place': `input, then output ${output}`,
    consumed: 'input, which may be overwritten',
  };
  if (operand.texture) {
    const { dimension, format, size } = operand.texture;
    return `${name}: ${roles[role]}; ${dimension} ${format}; ${size.join(' x ')} texels`;
  }
  const padding = role === 'output' ? 0 : bytes - elementBytes(tensor);
  return [
    `${name}: ${roles[role]}`,
    tensor.structs ? structsText(tensor.structs) : `${dtype} ${formatShape(shape)}`,
    !isDense(tensor.layout) && `strides [${strides.join(', ')}] and offset ${offset}`,
    counted(bytes, 'byte') + (padding > 0 ? `, of which the last ${formatNumber(padding)} must be zero` : ''),
  ]
    .filter(Boolean)
    .join('; ');
}

/** At the case's values. */
function operandsByBuffer({ ports, steps, values }: Program): Map<number, string> {
  const instance = instantiate(steps, new Map(Object.entries(values)));
  return new Map(
    Object.entries(ports).flatMap(([name, { buffer, starts = buffer, ends }]) => [
      [buffer, name],
      [ends === undefined ? starts : instance.finally(ends), name],
    ]),
  );
}

function wordsText(bytes: Uint8Array): string {
  const words = new Uint32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  return `the u32 words [${words.join(', ')}]`;
}

export function bufferFacts({ program, sources, ports, operands }: Shipment): Fact[] {
  const values = new Map(Object.entries(program.values));
  const { calls } = instantiate(program.steps, values);
  const given = operandsByBuffer(program);
  const used = new Set(calls.flatMap(({ bind }) => bind.flatMap((one) => ('bytes' in one ? one.buffer : []))));
  const own = [...used].reduce(
    (sum, one) => sum + (given.has(one) ? 0 : compute(program.buffers[one]!.bytes, values)),
    0,
  );
  const needs = [
    ...program.features,
    ...new Set(sources.flatMap(({ shader }) => shader.extensions.map(({ name }) => name))),
  ];
  const facts = ports.map((port): Fact => [
    port.tensor.texture ? 'Texture' : 'Buffer',
    portText(port, operands[port.name]!),
  ]);
  if (own > 0) facts.push(['Scratch', `${counted(own, 'byte')}, which the module makes and resets itself`]);
  if (needs.length > 0) facts.push(['Features', needs.join(', ')]);
  return facts;
}

/** For each shader: enough to launch it by hand, where it runs once. */
export function launchFacts({ program, sources }: Shipment): Fact[][] {
  const values = new Map(Object.entries(program.values));
  const given = operandsByBuffer(program);
  const runs = sources.map(() => 0);
  const firsts = sources.map((): Fact[] => []);
  for (const {
    launch: { shader },
    workgroups,
    indirect,
    bind,
  } of instantiate(program.steps, values).calls) {
    if (runs[shader]!++ > 0) continue;
    const bindings = bind.map((one, i): Fact => {
      const { group, binding, name } = sources[shader]!.shader.bindings[i]!;
      const slot = `@group(${group}) @binding(${binding}) ${name}`;
      if ('address' in one) return ['Binding', `${slot}: a sampler, ${one.filter} and ${one.address}`];
      if (!('bytes' in one)) return ['Binding', `${slot}: a uniform of ${wordsText(one)}`];
      const { head, texture } = program.buffers[one.buffer]!;
      if (texture) {
        const what = given.get(one.buffer) ?? `the module's texture ${one.buffer}`;
        return ['Binding', `${slot}: a ${texture.dimension} view of ${what}, in ${texture.format}`];
      }
      const starts = head ? `, which starts with ${wordsText(wordBytes(head, values))}` : '';
      const what = given.get(one.buffer) ?? `the module's buffer ${one.buffer}${starts}`;
      return ['Binding', `${slot}: ${counted(one.bytes, 'byte')} of ${what}`];
    });
    const counts =
      indirect === undefined
        ? workgroups.join(', ')
        : `the first three elements of ${given.get(indirect) ?? `the module's buffer ${indirect}`}`;
    firsts[shader] = [['Workgroups', counts], ...bindings];
  }
  return sources.map(({ shader, label }, i) => {
    const times = runs[i]! > 1 ? `; it runs ${counted(runs[i]!, 'time')}, and the first is below` : '';
    const order = sources.length > 1 || times ? '. The TypeScript module has every launch, in order' : '';
    const step = `${label ?? "Assay's own, which copies or zeroes a buffer"}, entry point ${shader.entryPoint}`;
    return [['Shader', step + times + order], ...firsts[i]!];
  });
}
