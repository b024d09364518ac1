// From a Program to a Plan: its instance for the case that it was planned on.
import { compute } from '../runtime/formula.ts';
import { instantiate, wordBytes, type Condition, type Instance, type Step } from '../runtime/program.ts';
import { getOrInsert } from '../base/maps.ts';
import type { Builder, GrowingBuffer } from './builder.ts';
import type { Dispatch } from './plan.ts';
import type { Tensor } from './workload.ts';

/** What a variant does for any dims and params. Its shaders and its first buffers are those of its Plan. */
export interface PlannedProgram {
  /** The case's dims and params. */
  values: Map<string, number>;
  /** Those that can have no other value, each with a clause that says why. */
  fixed: Map<string, string>;
  conditions: Condition[];
  buffers: GrowingBuffer[];
  steps: Step[];
  /** The number that each output's buffer has at the end. */
  outputs: Map<string, number>;
}

/** Fills the builder's Plan in. Throws a RangeError where some iteration of a loop cannot be done. */
export function fillPlan(builder: Builder, values: Map<string, number>, outputs: [Tensor, number][]): Instance {
  const { plan, buffers, steps, sites } = builder;
  const instance = instantiate(steps, values);
  buffers.forEach(({ bytes, head }, index) => {
    plan.buffers[index]!.bytes = compute(bytes, values);
    if (head) plan.buffers[index]!.head = wordBytes(head, values);
  });
  // An output is whatever buffer has its name at the end.
  for (const [{ name, shape }, buffer] of outputs) {
    const tensor = builder.tensor(instance.finally(buffer));
    tensor.output = name;
    (tensor.structs ?? tensor).shape = shape;
  }
  const uniforms = new Map<string, number>();
  plan.dispatches = instance.calls.map(({ launch, workgroups, indirect, bind }): Dispatch => {
    const { bindings } = plan.shaders[launch.shader]!;
    const bound = bind.map((one, i) => {
      if ('bytes' in one) return one;
      const head = 'address' in one ? new Uint8Array() : one;
      const uniform = {
        usage: 'address' in one ? 'sampler' : 'uniform',
        bytes: head.length,
        head,
        tensor: null,
        span: bindings[i]!.span,
      } as const;
      return { buffer: getOrInsert(uniforms, String(head), () => plan.buffers.push(uniform) - 1), bytes: head.length };
    });
    const { span, part, move } = sites.get(launch)!;
    const dispatch = { shader: launch.shader, workgroups: workgroups as Dispatch['workgroups'], bound, part, span };
    if (!move) return indirect === undefined ? dispatch : { ...dispatch, indirect };
    const named = (name: string): number => bound[bindings.findIndex((binding) => binding.name === name)]!.buffer;
    return { ...dispatch, move: { from: move.from && { ...move.from, buffer: named('source') }, to: named('dense') } };
  });
  return instance;
}
