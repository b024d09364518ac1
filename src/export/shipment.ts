// From the planner's Program, which runs once on fresh buffers, to one that runs again and again on the caller's.
import { getOrInsert } from '../base/maps.ts';
import { entriesOf } from '../gpu/compile.ts';
import { featuresIn, needsOf } from '../gpu/limits.ts';
import { substituteWords } from '../plan/builder.ts';
import { apply, roundedUp, substitute } from '../plan/formulas.ts';
import { moveLaunch, type End, type Move } from '../plan/mover.ts';
import type { Planned } from '../plan/planner.ts';
import { textureMoveLaunch, textureNeedsOf, type TextureEnd } from '../plan/textures.ts';
import type { Workload } from '../plan/workload.ts';
import type { Operand, Port, Program } from '../runtime/choose.ts';
import { compute, type Formula } from '../runtime/formula.ts';
import { USAGE } from '../runtime/binder.ts';
import { instantiate, wordBytes, type Launch, type ProgramBuffer, type Step, type Words } from '../runtime/program.ts';
import { descriptorOf } from '../runtime/textures.ts';
import { DTYPES } from '../tensor/dtype.ts';
import type { Shader } from '../wgsl/lower.ts';
import { BufferUses, launchesOf, portsOf, startingWord, type BoundOperand } from './operands.ts';
import { addUsage, shippedTexture } from './textures.ts';

/** A shader of the Program. `label` is null for one of Assay's own, which copies or zeroes. */
export interface ProgramShader {
  shader: Shader;
  label: string | null;
}

export interface Shipment {
  program: Program;
  sources: ProgramShader[];
  ports: BoundOperand[];
  /** At the case's values. */
  operands: Record<string, Operand>;
}

export function meetsConditions({ conditions }: Program, values: ReadonlyMap<string, number>): boolean {
  return conditions.every(([holds]) => compute(holds, values));
}

export function featuresOf(shaders: Shader[]): GPUFeatureName[] {
  return [...new Set(shaders.flatMap(featuresIn).map(({ feature }) => feature))] as GPUFeatureName[];
}

/** What the case needs. Other values are held to the device's limits as they are bound. */
function limitsOf(
  sources: ProgramShader[],
  steps: Step[],
  buffers: ProgramBuffer[],
  { plan, program: { values } }: Planned,
): Record<string, number> {
  const limits: Record<string, number> = {};
  const need = (name: string, amount: number): void => {
    if (amount > (limits[name] ?? 0)) limits[name] = amount;
  };
  for (const { shader } of sources) {
    for (const [amount, name] of needsOf(shader)) need(name, amount);
    for (const { group } of shader.bindings) need('maxBindGroups', group + 1);
  }
  for (const { workgroups, bind } of instantiate(steps, values).calls) {
    need('maxComputeWorkgroupsPerDimension', Math.max(...workgroups));
    for (const one of bind)
      if ('bytes' in one && !buffers[one.buffer]!.texture) need('maxStorageBufferBindingSize', one.bytes);
  }
  for (const { limit, needed } of textureNeedsOf(plan)) need(limit, needed);
  need('maxBufferSize', limits.maxStorageBufferBindingSize ?? 0);
  return limits;
}

function shaderOf({ shader }: ProgramShader): Program['shaders'][number] {
  return { entryPoint: shader.entryPoint, entries: entriesOf(shader), code: shader.wgsl };
}

class Shipper {
  readonly buffers: ProgramBuffer[];
  readonly ports = new Map<string, Port>();
  readonly before: Step[] = [];
  readonly after: Step[] = [];
  /** The Plan's, and then the copies that are added here. */
  readonly sources: ProgramShader[];
  readonly uses: BufferUses;

  constructor(private readonly planned: Planned) {
    const { program, plan } = planned;
    this.uses = new BufferUses(planned);
    this.sources = plan.shaders.map((shader, i) => ({ shader, label: plan.origins[i]!.label }));
    this.buffers = program.buffers.map(({ bytes, head }, index) => {
      const tensor = plan.buffers[index]!.tensor!;
      const fill = tensor.start === 'junk' ? startingWord(plan, tensor, 'junk') : 0;
      return shippedTexture(planned, index) ?? { bytes, ...(head?.size && { head }), ...(fill && { fill }) };
    });
  }

  /** Has each execution find a buffer as the first did. A pass that is open cannot clear or copy, so shaders do. */
  reset(buffer: number): void {
    const { program, plan } = this.planned;
    const { uses } = this;
    const { start, copyOf, kept } = plan.buffers[buffer]!.tensor!;
    const { bytes, head, texture } = this.buffers[buffer]!;
    const written = uses.some(buffer, ({ writable }) => writable);
    const reused = written && (uses.some(buffer, ({ read }) => read) || uses.holdsCounts(buffer));
    const words = (count: Formula): Formula => apply('/', count, 4);
    const to = { buffer, bytes, head: 0 };
    const restored = !written || texture ? 0 : start === 'junk' ? bytes : roundedUp(head?.size ?? 0, 4);
    if (restored !== 0) {
      const from = {
        buffer: this.buffers.push({ ...this.buffers[buffer]!, bytes: restored }) - 1,
        bytes: restored,
        head: 0,
      };
      this.before.push(this.move({ from, to, count: words(restored), elementBytes: 4 }));
    }
    const isOutput = [...program.outputs.values()].some((last) => uses.groupOf(buffer).includes(last));
    const zeroed = start === 'zero' && copyOf === null && (isOutput || reused);
    if (texture) return zeroed ? void this.before.push(this.moveTexture(buffer, null, buffer)) : undefined;
    // Whole vectors reach past the elements, where a kernel may count on zeros.
    const padded =
      reused &&
      !kept &&
      start !== 'junk' &&
      uses.some(buffer, ({ stride, leastBytes }) => Math.max(stride, leastBytes - (head?.size ?? 0)) > 4);
    if (!zeroed && !padded) return;
    const offset = zeroed ? restored : roundedUp(apply('+', head?.size ?? 0, this.elementBytes(buffer)), 4);
    const count = words(apply('-', bytes, offset));
    const zeroing = this.move({ from: null, to, count, skip: words(offset), elementBytes: 4 });
    this.before.push(offset === 0 ? { ...zeroing, clears: buffer } : zeroing);
  }

  connect({ name, tensor, first, last, direct }: BoundOperand): void {
    const own = first ?? last!;
    const texture = shippedTexture(this.planned, own);
    const bytes = direct || texture ? this.buffers[own]!.bytes : roundedUp(this.elementBytes(own), 4);
    const writable = last !== null || (direct && this.uses.some(own, (binding) => binding.writable));
    const swapped = this.uses.groupOf(own).length > 1;
    const buffer = direct && !swapped ? own : this.buffers.push(texture ?? { bytes }) - 1;
    const port: Port = { buffer, bytes, writable };
    if (direct && swapped) port[first === null ? 'ends' : 'starts'] = own;
    this.ports.set(name, port);
    const outer = { buffer, bytes, head: 0 };
    const { elements: count } = this.planned.program.buffers[own]!;
    const elementBytes = DTYPES[tensor.dtype].bytes;
    const copy = (from: End, to: End): Launch =>
      texture ? this.moveTexture(own, from.buffer, to.buffer) : this.move({ from, to, count, elementBytes });
    if (first !== null && !direct) this.before.push(copy(outer, this.end(first)));
    if (last !== null && last !== buffer && port.ends === undefined)
      this.after.push({ ...copy(this.end(last), outer), copies: true });
  }

  private elementBytes(buffer: number): Formula {
    const { program, plan } = this.planned;
    return apply('*', program.buffers[buffer]!.elements, DTYPES[plan.buffers[buffer]!.tensor!.dtype].bytes);
  }

  private end(buffer: number): End {
    const { bytes, head } = this.buffers[buffer]!;
    return { buffer, bytes, head: head?.size ?? 0 };
  }

  private move(move: Move): Launch {
    return this.own(moveLaunch(move, this.planned.plan.span));
  }

  /** Both are of the format and size of the Plan's texture `like`. */
  private moveTexture(like: number, from: number | null, to: number): Launch {
    const { program, plan } = this.planned;
    const end = (buffer: number): TextureEnd => ({
      ...this.end(buffer),
      dimension: this.buffers[buffer]!.texture!.dimension,
    });
    const shape = { format: plan.buffers[like]!.tensor!.texture!, extents: program.buffers[like]!.extents! };
    return this.own(textureMoveLaunch({ from: from === null ? null : end(from), to: end(to), ...shape }, plan.span));
  }

  private own({ shader, ...launch }: ReturnType<typeof moveLaunch>): Launch {
    return { shader: this.sources.push({ shader, label: null }) - 1, ...launch };
  }
}

/** With the fixed values worked in, and without the steps that then do nothing. */
function specialized(steps: Step[], fixed: Map<string, number>): Step[] {
  return steps.flatMap((step): Step[] => {
    if ('swap' in step) return [step];
    if ('repeat' in step) {
      const repeat = substitute(step.repeat, fixed);
      return repeat === 0 ? [] : [{ ...step, repeat, steps: specialized(step.steps, fixed) }];
    }
    const workgroups = step.workgroups.map((count) => substitute(count, fixed));
    if (workgroups.includes(0)) return [];
    const bind = step.bind.map((one) => {
      if ('buffer' in one) return { ...one, bytes: substitute(one.bytes, fixed) };
      return 'words' in one ? settled(one, fixed) : one;
    });
    return [{ ...step, workgroups, bind }];
  });
}

/** A field that no longer varies becomes words, which can hold a NaN where JSON cannot. */
function settled(given: Words, fixed: Map<string, number>): Words {
  const { size, words, fields } = substituteWords(given, fixed);
  const known = fields.filter((field) => typeof field[3] === 'number');
  const { buffer } = wordBytes({ size: 4 * words.length, words, fields: known }, fixed);
  return { size, words: [...new Uint32Array(buffer)], fields: fields.filter((field) => typeof field[3] !== 'number') };
}

function allFixed({ program }: Planned): ReadonlyMap<string, string> {
  return new Map([...program.values.keys()].map((name) => [name, 'it was made for one case']));
}

/** `fixed` has the values that can be no others, each with a clause that says why: the planner's, and any more. */
export function shipmentOf(planned: Planned, workload: Workload, fixed = allFixed(planned)): Shipment {
  const ports = portsOf(planned, workload);
  const { subgroupSizes } = planned.plan;
  const { values, conditions, steps: own } = planned.program;
  const constants = new Map([...values].filter(([name]) => fixed.has(name)));
  const shipper = new Shipper(planned);
  planned.program.buffers.forEach((_, buffer) => shipper.reset(buffer));
  for (const port of ports) shipper.connect(port);
  const steps = specialized([...shipper.before, ...own, ...shipper.after], constants);

  const sources: ProgramShader[] = [];
  const indices = new Map<string, number>();
  const launches = launchesOf(steps);
  // The user's shaders come first.
  for (const launch of launches.toSorted((a, b) => a.shader - b.shader)) {
    const source = shipper.sources[launch.shader]!;
    launch.shader = getOrInsert(
      indices,
      JSON.stringify(entriesOf(source.shader)) + source.shader.wgsl,
      () => sources.push(source) - 1,
    );
  }
  addUsage(
    shipper.buffers,
    steps,
    [...shipper.ports.values()],
    sources.map(({ shader }) => shader),
  );
  const program: Program = {
    label: `${workload.kernel.name} on ${workload.case.name}`,
    features: featuresOf(sources.map(({ shader }) => shader)),
    ...(subgroupSizes && { subgroupSizes }),
    limits: limitsOf(sources, steps, shipper.buffers, planned),
    values: Object.fromEntries(values),
    fixed: Object.fromEntries(fixed),
    conditions: conditions.flatMap(([holds, text]): Program['conditions'] => {
      const left = substitute(holds, constants);
      return typeof left === 'number' ? [] : [[left, text]];
    }),
    ports: Object.fromEntries(
      [...shipper.ports].map(([name, port]) => [name, { ...port, bytes: substitute(port.bytes, constants) }]),
    ),
    shaders: sources.map(shaderOf),
    buffers: shipper.buffers.map(({ bytes, head, fill, texture }, index) => {
      return {
        bytes: substitute(bytes, constants),
        ...(head && { head: settled(head, constants) }),
        ...(fill && { fill }),
        ...(shipper.uses.holdsCounts(index) && { indirect: true as const }),
        ...(texture && { texture: { ...texture, size: texture.size.map((one) => substitute(one, constants)) } }),
      };
    }),
    steps,
  };
  const operands = ports.map(({ name, tensor: { dtype, layout, kept, structs }, first, last }): [string, Operand] => {
    const { buffer, bytes, writable, starts, ends } = program.ports[name]!;
    const { indirect } = program.buffers[starts ?? ends ?? buffer]!;
    const { texture } = program.buffers[buffer]!;
    const resource = texture
      ? { usage: texture.usage, texture: descriptorOf(texture, values) }
      : { usage: USAGE.STORAGE | (indirect ? USAGE.INDIRECT : 0) };
    const role = first === null ? 'output' : last !== null ? 'in-place' : kept ? 'input' : 'consumed';
    const { shape, strides, offset } = layout;
    const element = { dtype, ...(structs && { struct: structs.struct.name }) };
    return [name, { role, ...element, shape, strides, offset, bytes: compute(bytes, values), ...resource, writable }];
  });
  return { program, sources, ports, operands: Object.fromEntries(operands) };
}
