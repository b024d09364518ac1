// What the top of each file says about buffers and launches.
import { counted, formatNumber } from '../base/count.ts';
import { elementBytes } from '../plan/plan.ts';
import { isDense } from '../tensor/layout.ts';
import { formatShape } from '../tensor/shape.ts';
import { unroll, USAGE, type Program } from './embedded/runner.ts';
import type { BoundOperand } from './operands.ts';
import type { ProgramShader } from './program.ts';
import type { Fact } from './types.ts';

function portText({ name, operand, tensor, output }: BoundOperand): string {
  const { role, dtype, shape, strides, offset, bytes, usage } = operand;
  const roles = {
    input: 'input',
    output: 'output',
    'in-place': `input, then output ${output}`,
    consumed: 'input, which may be overwritten',
  };
  const padding = role === 'output' ? 0 : bytes - elementBytes(tensor);
  return [
    `${name}: ${roles[role]}`,
    `${dtype} ${formatShape(shape)}`,
    !isDense(tensor.layout) && `strides [${strides.join(', ')}] and offset ${offset}`,
    counted(bytes, 'byte') + (padding > 0 ? `, of which the last ${formatNumber(padding)} must be zero` : ''),
    usage & USAGE.COPY_DST && 'needs COPY_DST',
  ]
    .filter(Boolean)
    .join('; ');
}

export function bufferFacts(program: Program, ports: BoundOperand[], sources: ProgramShader[]): Fact[] {
  const own = program.buffers.reduce((sum, one) => sum + ('bytes' in one ? one.bytes : 0), 0);
  const needs = [
    ...program.features,
    ...new Set(sources.flatMap(({ shader }) => shader.extensions.map(({ name }) => name))),
  ];
  const facts = ports.map((port): Fact => ['Buffer', portText(port)]);
  if (own > 0) facts.push(['Scratch', `${counted(own, 'byte')}, which the module makes and resets itself`]);
  if (needs.length > 0) facts.push(['Features', needs.join(', ')]);
  return facts;
}

/** For each shader: enough to launch it by hand, where it runs once. */
export function launchFacts(program: Program, sources: ProgramShader[]): Fact[][] {
  const runs = sources.map(() => 0);
  const firsts: Fact[][] = [];
  unroll(program.steps, ({ shader, workgroups, bind }, value) => {
    if (runs[shader]!++ > 0) return;
    const bindings = bind.map((one, i): Fact => {
      const { group, binding, name } = sources[shader]!.shader.bindings[i]!;
      const slot = `@group(${group}) @binding(${binding}) ${name}`;
      if ('words' in one)
        return ['Binding', `${slot}: a uniform of the u32 words [${one.words.map(value).join(', ')}]`];
      const buffer = program.buffers[one.buffer]!;
      const head = 'words' in buffer ? `, which starts with the u32 words [${buffer.words!.join(', ')}]` : '';
      const zeroed = program.resets.some(
        (reset) => reset.buffer === one.buffer && reset.offset === 0 && !('from' in reset),
      );
      const what = 'operand' in buffer ? buffer.operand : `the module's buffer ${one.buffer}${head}`;
      return [
        'Binding',
        `${slot}: ${counted(one.bytes, 'byte')} of ${what}${zeroed ? ', zeroed before each execution' : ''}`,
      ];
    });
    firsts[shader] = [['Workgroups', workgroups.map(value).join(', ')], ...bindings];
  });
  return sources.map(({ shader, label }, i) => {
    const times = runs[i]! > 1 ? `; it runs ${counted(runs[i]!, 'time')}, and the first is below` : '';
    const order = sources.length > 1 || times ? '. The TypeScript module has every launch, in order' : '';
    const step = `${label ?? "Assay's own, which copies or zeroes a buffer"}, entry point ${shader.entryPoint}`;
    return [['Shader', step + times + order], ...firsts[i]!];
  });
}
