// From a Program that runs again and again on a caller's buffers, to the Playback of a contract's `play`.
import { fail, failWith } from '../base/outcome.ts';
import { evaluate, namesOf } from '../contract/expr.ts';
import type { Play } from '../contract/kernel.ts';
import { variablesOf } from '../plan/formulas.ts';
import { byMember } from '../plan/members.ts';
import type { PlanTensor } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import { checkPlay } from '../plan/play.ts';
import { memberViewsOf } from '../plan/stored.ts';
import type { Workload } from '../plan/workload.ts';
import type { Program } from '../runtime/choose.ts';
import { compute, type Formula } from '../runtime/formula.ts';
import type { Step } from '../runtime/program.ts';
import { descriptorOf, TEXTURE_USAGE } from '../runtime/textures.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { denseLayout, isDense } from '../tensor/layout.ts';
import { operandOf } from '../tensor/struct.ts';
import type { Shader } from '../wgsl/lower.ts';
import { addGuards, checkLaunches } from './guarded.ts';
import { boundIndirect } from './indirect.ts';
import { imageOf, pointsOf } from './picture.ts';
import type { Allocation, Picture, Playback, PlayedInput } from './types.ts';

/** As much of an export's shipment as playing needs. */
interface Shipped {
  program: Program;
  sources: { shader: Shader }[];
  ports: { name: string; tensor: PlanTensor; first: number | null; output: string | null }[];
}

function countsIn(steps: Step[]): Formula[] {
  return steps.flatMap((step) => {
    if ('repeat' in step) return [step.repeat, ...countsIn(step.steps)];
    return 'workgroups' in step ? step.workgroups : [];
  });
}

/** The values that stay as they are while it plays, each with a clause that says why. Limits are checked for them alone. */
export function fixedInPlay({ program }: Planned, { kernel, case: { dims } }: Workload): Map<string, string> {
  const shapes = [...kernel.inputs, ...kernel.outputs].flatMap(({ shape }) => (shape ?? []).flatMap(namesOf));
  const sizes = [...dims.keys(), ...shapes, ...program.buffers.flatMap(({ bytes }) => variablesOf(bytes))];
  const reasons = [
    ...sizes.map((name) => [name, 'a shape depends on it'] as const),
    ...countsIn(program.steps).flatMap((count) =>
      variablesOf(count).map((name) => [name, 'a launch or a repeat depends on it'] as const),
    ),
    ...program.fixed,
  ];
  return new Map(reasons.filter(([name]) => program.values.has(name)));
}

/** An input that is fed shows as its output, which is the later state. Either may give the range. */
function pictureOf({ show, feed }: Play, workload: Workload, ports: Shipped['ports']): Picture {
  const operand = operandOf(show.name);
  const path = show.name.slice(operand.length);
  const pair = feed.find(({ input, output }) => input === operand || output === operand);
  const drawn = pair?.output ?? operand;
  const port = ports.find(({ output }) => output === drawn) ?? ports.find(({ name }) => name === drawn)!;
  const view = memberViewsOf({ ...port.tensor, name: operand }).find(({ name }) => name === show.name)!;

  const { kernel, scope } = byMember(workload);
  const declared = [show.name, ...(pair ? [pair.output + path, pair.input + path] : [])]
    .map((name) => [...kernel.outputs, ...kernel.inputs].find((one) => one.name === name)?.range)
    .find(Boolean);
  const [low, high] = declared?.map((end) => evaluate(end, scope)) ?? [];
  // A range leaves out its upper end.
  const range = declared ? ([low!, high! - Number(!DTYPES[view.dtype].float)] as [number, number]) : undefined;
  // In place, an output may have another shape than its buffer began with.
  const layout = !path && isDense(view.layout) ? denseLayout(view.shape) : view.layout;
  const shown = { ...view, layout, range };
  return { ...(show.points ? pointsOf(shown) : imageOf(shown)), port: port.name };
}

/** One that will do for both, since the two trade places. */
function joined(one: Allocation, other: Allocation): Allocation {
  if (typeof one === 'number') return Math.max(one, other as number);
  return { ...one, usage: one.usage | (other as typeof one).usage };
}

/** `shipped` must be made with `fixedInPlay`, and is used up. */
export function playbackOf(shipped: Shipped, planned: Planned, workload: Workload): Playback {
  const { program, sources, ports } = shipped;
  const play = workload.kernel.play!;
  if (play.diagnostics.length > 0) failWith(play.diagnostics);
  checkLaunches(planned.plan, play.stepsPerFrame);
  checkPlay(play, workload);
  const fixed = new Map(Object.entries(program.fixed));
  for (const { param, source, span } of play.bind)
    if (fixed.has(param)) fail('binding', `\`${param}\` cannot follow \`${source}\`: ${fixed.get(param)}.`, span);
  const picture = pictureOf(play, workload, ports);

  const own = Object.values(program.ports).flatMap(({ buffer, starts }) => [buffer, starts]);
  const scratch = program.buffers.flatMap(({ bytes, head, fill }, buffer) =>
    own.includes(buffer) || head || fill ? [] : [[`scratch ${buffer}`, { buffer, bytes, writable: true }] as const],
  );
  // They come first, since an operand takes the place of the buffer that swaps leave it in.
  program.ports = { ...Object.fromEntries(scratch), ...program.ports };
  const shaders = sources.map(({ shader }) => shader);
  const guards = addGuards(program, shaders, planned.plan, play.stepsPerFrame);
  guards.push(...boundIndirect(program, shaders, planned.plan));

  const { values } = planned.program;
  const resources: Record<string, Allocation> = {};
  for (const [name, { buffer, bytes }] of Object.entries(program.ports)) {
    const { texture } = program.buffers[buffer]!;
    const drawable = texture && { ...texture, usage: texture.usage | TEXTURE_USAGE.TEXTURE_BINDING };
    resources[name] = drawable ? descriptorOf(drawable, values) : compute(bytes, values);
  }
  const inputs: Record<string, PlayedInput> = {};
  for (const { name, dtype, shape, struct, texture } of workload.inputs) {
    if (!ports.some((port) => port.name === name)) continue;
    const fed = play.feed.find(({ input }) => input === name);
    const fedFrom = fed ? ports.find(({ output }) => output === fed.output)!.name : null;
    const holder = program.ports[name]!.writable ? `held ${name}` : name;
    if (fedFrom) resources[name] = resources[fedFrom] = joined(resources[name]!, resources[fedFrom]!);
    resources[holder] = resources[name]!;
    inputs[name] = { holder, fedFrom, kind: JSON.stringify([dtype, shape, struct, texture]) };
  }
  const live = [...values.keys()].filter((name) => !fixed.has(name));
  const bind = play.bind.map(({ param, source }) => ({ param, source }));
  return { program, resources, inputs, guards, picture, live, bind, stepsPerFrame: play.stepsPerFrame };
}
