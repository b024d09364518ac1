// The inputs and expected outputs of workloads, made on demand and kept by content.
import { LRUCache } from 'lru-cache';
import { startOf } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { fail } from '../base/outcome.ts';
import { readText, type Project } from '../base/project.ts';
import type { Reference } from '../contract/kernel.ts';
import { inputRecipes, recipeOf, type Recipe } from '../plan/data.ts';
import { byMember, operandOf } from '../plan/members.ts';
import { elementsOf, type Tensor, type Workload } from '../plan/workload.ts';
import { decode, encode, roundTo } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather, scatter } from '../tensor/strided.ts';
import { checkReference } from './reference-faults.ts';
import type { CallReference, ReferenceCall, ReferenceReply } from './reference.ts';

/** By the operand's name, or a member's, such as `ps.pos`. */
export type Arrays<T> = ReadonlyMap<string, T>;

/** What the reference gets in place of the case's own. */
export interface Changes {
  inputs?: Arrays<Float64Array<ArrayBuffer>>;
  params?: ReadonlyMap<string, number>;
  /** What an output starts as, unless it is in place. */
  fill?: number;
}

const CACHE_BYTES = 2 ** 28;
const bytesOf = (arrays: Arrays<ArrayBufferView>): number =>
  [...arrays.values()].reduce((sum, array) => sum + array.byteLength, 1024);
const inputCache = new LRUCache<string, Arrays<Uint8Array>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
const referenceCache = new LRUCache<string, Arrays<Float64Array>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
const logCache = new LRUCache<string, string[]>({ max: 256 });

/** Five seconds, and more for a large case: as if it were a matrix product at 20 ns a step. */
function timeLimitMs(workload: Workload): number {
  return 1000 * Math.round(Math.min(120, 5 + 20e-9 * elementsOf(workload) ** 1.5));
}

/** As a dense buffer holds it. Elements that share an address all read as the first, to the reference as to the kernel. */
export function inputBytes({ dtype, layout }: Tensor, recipe: Recipe): Uint8Array {
  const dense = encode(dtype, recipe.make());
  return overlaps(layout) ? gather(dtype, layout, scatter(dtype, layout, dense)) : dense;
}

export class TestData {
  /** Equal for workloads with equal inputs and expected outputs, but for an answer that a variant gives. */
  readonly key: string;
  /** With each member of a struct as an operand. */
  readonly workload: Workload;
  private readonly inputsKey: string;
  private readonly recipes: Map<string, Recipe>;
  private readonly given = new Map<string, Recipe>();
  private madeInputs?: Arrays<Uint8Array>;
  private evaluated?: Arrays<Float64Array>;
  private computed?: Promise<Arrays<Float64Array>>;

  constructor(
    readonly project: Project,
    whole: Workload,
    private readonly callReference: CallReference,
    private readonly signal?: AbortSignal,
  ) {
    const workload = (this.workload = byMember(whole));
    const { kernel, inputs, outputs, values } = workload;
    this.recipes = inputRecipes(workload, project);
    for (const tensor of outputs) {
      const data = workload.case.outputs.get(tensor.name);
      if (data) this.given.set(tensor.name, recipeOf(data, tensor, workload, project));
    }
    const describe = (tensors: typeof inputs, recipes: Map<string, Recipe>): unknown =>
      tensors.map(({ name, dtype, shape, layout }) => [
        name,
        dtype,
        shape,
        recipes.get(name)?.key,
        overlaps(layout) && layout.strides,
      ]);
    const { reference } = kernel;
    const source = reference?.kind === 'file' && [project.get(reference.file.path), reference.exportName];
    const starts = kernel.outputs.map(({ start }) => start);
    this.inputsKey = JSON.stringify(describe(inputs, this.recipes));
    this.key = digestData([this.inputsKey, describe(outputs, this.given), starts, [...values], source]);
  }

  /** What gives the answers that the case does not; null if the case gives them all, or nothing does. */
  get reference(): Reference | null {
    return this.given.size === this.workload.outputs.length ? null : this.workload.kernel.reference;
  }

  /** What the reference logged on the case's own inputs, when it was last called on them. */
  get logs(): string[] {
    return logCache.get(this.key) ?? [];
  }

  /** As dense buffers hold them. */
  inputs(): Arrays<Uint8Array> {
    this.madeInputs ??=
      inputCache.get(this.inputsKey) ??
      new Map(
        this.workload.inputs
          .filter(({ name }) => this.recipes.has(name))
          .map((input) => [input.name, inputBytes(input, this.recipes.get(input.name)!)]),
      );
    inputCache.set(this.inputsKey, this.madeInputs);
    return this.madeInputs;
  }

  /** What the case gives, and for the other outputs what a reference file computes. */
  expected(): Promise<Arrays<Float64Array>> {
    return (this.computed ??= this.compute());
  }

  /** The same for another case or key. */
  for(workload: Workload): TestData {
    return new TestData(this.project, workload, this.callReference, this.signal);
  }

  /** The values that the case gives for an output, if it does. */
  stated(output: string): Float64Array | undefined {
    return this.given.get(output)?.make();
  }

  /** What an in-place output starts as. Any other starts as zeros. */
  startOf(output: string): Float64Array<ArrayBuffer> | undefined {
    const index = this.workload.outputs.findIndex(({ name }) => name === output);
    const { start } = this.workload.kernel.outputs[index]!;
    const input = start.kind === 'input' ? this.inputs().get(start.input) : undefined;
    return input && decode(this.workload.outputs[index]!.dtype, input);
  }

  /** Every output as the reference file leaves it, not rounded. */
  async evaluate(changes?: Changes): Promise<Arrays<Float64Array>> {
    if (changes) return this.call(changes);
    this.evaluated ??= referenceCache.get(this.key) ?? (await this.call());
    referenceCache.set(this.key, this.evaluated);
    return this.evaluated;
  }

  private async compute(): Promise<Arrays<Float64Array>> {
    const expected = new Map<string, Float64Array>();
    for (const output of this.workload.outputs) {
      const stated = this.stated(output.name);
      if (stated) expected.set(output.name, stated);
      else if (this.reference?.kind === 'file') {
        const values = (await this.evaluate()).get(output.name)!;
        await checkReference(this, output, values);
        expected.set(output.name, roundTo(output.dtype, values));
      }
    }
    return expected;
  }

  private argument({ inputs: changed, params = new Map(), fill = 0 }: Changes): ReferenceCall['argument'] {
    const { kernel, inputs, outputs, values, key } = this.workload;
    const present = inputs.filter(({ name }) => name !== key.absent);
    const arrays = new Map(
      present.map(({ name, dtype }) => [name, changed?.get(name) ?? decode(dtype, this.inputs().get(name)!)]),
    );
    outputs.forEach(({ name, shape }, i) => {
      const { start } = kernel.outputs[i]!;
      const input = start.kind === 'input' ? arrays.get(start.input) : undefined;
      arrays.set(name, input?.slice() ?? new Float64Array(elementCount(shape)).fill(fill));
    });
    const flags = kernel.inputs
      .filter((input) => input.optional)
      .map(({ name }) => [`has_${operandOf(name)}`, name !== key.absent]);
    return Object.fromEntries([...values, ...params, ...flags, ...arrays]) as ReferenceCall['argument'];
  }

  private async call(changes?: Changes): Promise<Arrays<Float64Array>> {
    const { outputs, kernel } = this.workload;
    const { file, exportName } = kernel.reference as Extract<Reference, { kind: 'file' }>;
    const reply: ReferenceReply = await this.callReference(
      {
        source: readText(this.project, file, 'reference'),
        exportName,
        argument: this.argument(changes ?? {}),
        outputs: outputs.map(({ name }) => name),
        timeLimitMs: timeLimitMs(this.workload),
      },
      this.signal,
    );
    if (!changes && reply.logs) logCache.set(this.key, reply.logs);
    if (reply.ok) return new Map(outputs.map(({ name }, i) => [name, reply.outputs[i]!]));
    const { line = 1, column = 1 } = reply;
    return fail('reference', reply.message, {
      ...startOf(file.path),
      line,
      column,
      endLine: line,
      endColumn: column + 1,
    });
  }
}
