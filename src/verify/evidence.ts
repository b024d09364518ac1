// The inputs and right answers of workloads, made on demand and kept by content.
import { LRUCache } from 'lru-cache';
import { startOf, warning, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { refuse } from '../base/outcome.ts';
import { readText, type Project } from '../base/project.ts';
import { listed } from '../base/suggest.ts';
import type { Reference } from '../contract/kernel.ts';
import { inputRecipes, recipeOf, type Recipe } from '../plan/data.ts';
import { elementsOf, type Tensor, type Workload } from '../plan/workload.ts';
import { decode, DTYPES, encode, roundTo } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather, scatter } from '../tensor/strided.ts';
import type { CallReference, ReferenceCall, ReferenceReply } from './reference.ts';

type Arrays<T> = ReadonlyMap<string, T>;

const CACHE_BYTES = 2 ** 28;
const bytesOf = (arrays: Arrays<ArrayBufferView>): number =>
  [...arrays.values()].reduce((sum, array) => sum + array.byteLength, 1024);
const inputCache = new LRUCache<string, Arrays<Uint8Array>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
const answerCache = new LRUCache<string, Arrays<Float64Array>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });

/** Five seconds, and more for a large case: as if it were a matrix product at 20 ns a step. */
function timeLimitMs(workload: Workload): number {
  return 1000 * Math.round(Math.min(120, 5 + 20e-9 * elementsOf(workload) ** 1.5));
}

/** As a dense buffer holds it. Elements that share an address all read as the first, to the reference as to the kernel. */
export function inputBytes({ dtype, layout }: Tensor, recipe: Recipe): Uint8Array {
  const dense = encode(dtype, recipe.make());
  return overlaps(layout) ? gather(dtype, layout, scatter(dtype, layout, dense)) : dense;
}

export class Evidence {
  /** Equal for workloads with equal inputs and answers, but for an answer that a variant gives. */
  readonly key: string;
  private readonly inputsKey: string;
  private readonly recipes: Map<string, Recipe>;
  private readonly given = new Map<string, Recipe>();
  private madeInputs?: Arrays<Uint8Array>;
  private computed?: Promise<Arrays<Float64Array>>;

  constructor(
    private readonly project: Project,
    private readonly workload: Workload,
    private readonly callReference: CallReference,
    private readonly signal?: AbortSignal,
  ) {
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
  answers(): Promise<Arrays<Float64Array>> {
    return (this.computed ??= this.compute());
  }

  /** A reference that fills nothing makes zeros the right answer, and so passes a kernel that does nothing useful. */
  async doubts(): Promise<Diagnostic[]> {
    const { reference, workload } = this;
    if (reference?.kind !== 'file') return [];
    const answers = await this.answers();
    const untouched = workload.outputs.every(({ name }, i) => {
      const before = this.copiedInput(i);
      return answers.get(name)!.every((value, at) => value === (before?.[at] ?? 0));
    });
    if (!untouched || workload.outputs.every(({ shape }) => shape.includes(0))) return [];
    const offered = listed(
      [...workload.inputs, ...workload.outputs].map(({ name }) => name).concat(...workload.values.keys()),
    );
    const message = `The reference leaves every output as it starts, so this case shows little. If that is not meant: it must fill the arrays that it is given, and its argument has ${offered}.`;
    return [warning('idle-reference', message, reference.file.span)];
  }

  private async compute(): Promise<Arrays<Float64Array>> {
    const known = answerCache.get(this.key);
    if (known) return known;
    const given = [...this.given].map(([name, recipe]) => [name, recipe.make()] as const);
    const computed = this.reference?.kind === 'file' ? await this.call(this.reference) : [];
    const answers = new Map([...computed, ...given]);
    answerCache.set(this.key, answers);
    return answers;
  }

  /** What an in-place output starts as. Any other starts as zeros. */
  private copiedInput(output: number): Float64Array<ArrayBuffer> | undefined {
    const { start } = this.workload.kernel.outputs[output]!;
    const input = start.kind === 'input' ? this.inputs().get(start.input) : undefined;
    return input && decode(this.workload.outputs[output]!.dtype, input);
  }

  private argument(): ReferenceCall['argument'] {
    const { kernel, inputs, outputs, values, key } = this.workload;
    const present = inputs.filter(({ name }) => name !== key.absent);
    const arrays = new Map(present.map(({ name, dtype }) => [name, decode(dtype, this.inputs().get(name)!)]));
    outputs.forEach(({ name, shape }, i) =>
      arrays.set(name, this.copiedInput(i) ?? new Float64Array(elementCount(shape))),
    );
    const flags = kernel.inputs
      .filter((input) => input.optional)
      .map(({ name }) => [`has_${name}`, name !== key.absent]);
    return Object.fromEntries([...values, ...flags, ...arrays]) as ReferenceCall['argument'];
  }

  private async call({ file, exportName }: Extract<Reference, { kind: 'file' }>): Promise<[string, Float64Array][]> {
    const { outputs } = this.workload;
    const reply: ReferenceReply = await this.callReference(
      {
        source: readText(this.project, file, 'reference'),
        exportName,
        argument: this.argument(),
        outputs: outputs.map(({ name }) => name),
        timeLimitMs: timeLimitMs(this.workload),
      },
      this.signal,
    );
    if (reply.ok) {
      return outputs.map(({ name, dtype }, i) => {
        // Rounding would turn it into 0, which is what a kernel that does nothing gives.
        const odd = DTYPES[dtype].float ? undefined : reply.outputs[i]!.find((value) => !Number.isFinite(value));
        if (odd !== undefined)
          refuse('reference', `The reference put ${odd} in \`${name}\`, which is ${dtype}.`, file.span);
        return [name, roundTo(dtype, reply.outputs[i]!)];
      });
    }
    const { line = 1, column = 1 } = reply;
    return refuse('reference', reply.message, {
      ...startOf(file.path),
      line,
      column,
      endLine: line,
      endColumn: column + 1,
    });
  }
}
