// The inputs and expected outputs of workloads, made on demand and kept by content.
import { LRUCache } from 'lru-cache';
import { digestData } from '../base/digest.ts';
import { readText, type Project } from '../base/project.ts';
import type { Reference, Script } from '../contract/kernel.ts';
import { inputRecipes, recipeOf, type Recipe } from '../plan/data.ts';
import { byMember } from '../plan/members.ts';
import { asTexels } from '../plan/texels.ts';
import { elementsOf, type Tensor, type Workload } from '../plan/workload.ts';
import { decode, encode, roundTo } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather, scatter } from '../tensor/strided.ts';
import { operandOf } from '../tensor/struct.ts';
import { generatorsOf, runGenerator, type Generator } from './generate.ts';
import { checkReference } from './reference-faults.ts';
import type { CallReference, ReferenceCall, ReferenceReply } from './reference.ts';
import { failScript } from './scripts.ts';

/** By the operand's name, or a member's, such as `ps.pos`. */
export type Arrays<T> = ReadonlyMap<string, T>;

/** What the reference gets in place of the case's own. */
export interface Changes {
  inputs?: Arrays<Float64Array<ArrayBuffer>>;
  params?: ReadonlyMap<string, number>;
  /** What the outputs hold. */
  outputs?: Arrays<Float64Array>;
  /** What an output starts as, unless it is in place, and so does an input that is yet to be generated. */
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
export function inputBytes({ dtype, layout, texture }: Tensor, recipe: Pick<Recipe, 'make'>): Uint8Array {
  const dense = encode(dtype, asTexels({ dtype, texture }, recipe.make()));
  return overlaps(layout) ? gather(dtype, layout, scatter(dtype, layout, dense)) : dense;
}

/** What gives the expected outputs that a case does not state; null if it states them all, or nothing does. */
export function referenceOf(workload: Workload): Reference | null {
  const { kernel, case: testCase, outputs } = byMember(workload);
  return outputs.every(({ name }) => testCase.outputs.has(name)) ? null : (testCase.reference ?? kernel.reference);
}

const sourceOf = (project: Project, { file, exportName }: Script): unknown => [project.get(file.path), exportName];

function describe(tensors: Tensor[], recipes: Map<string, Recipe>): unknown {
  return tensors.map(({ name, dtype, shape, layout, texture }) => [
    name,
    texture ?? dtype,
    shape,
    recipes.get(name)?.key,
    overlaps(layout) && layout.strides,
  ]);
}

function inputsKeyOf(project: Project, workload: Workload, recipes: Map<string, Recipe>): string {
  const generated = generatorsOf(workload).map(({ script, inputs }) =>
    digestData([sourceOf(project, script), inputs.map(({ name }) => name), workload.case.seed, [...workload.values]]),
  );
  return JSON.stringify([describe(workload.inputs, recipes), generated]);
}

/** For what may run none of the project's code: the inputs' recipes, with the generated ones that a run has made. */
export function knownRecipes(whole: Workload, project: Project): Map<string, Recipe> {
  const workload = byMember(whole);
  const recipes = inputRecipes(workload, project);
  const made = inputCache.get(inputsKeyOf(project, workload, recipes));
  for (const { name, dtype } of made ? generatorsOf(workload).flatMap(({ inputs }) => inputs) : [])
    recipes.set(name, { key: `generate ${name}`, make: () => decode(dtype, made!.get(name)!) });
  return recipes;
}

export class TestData {
  /** Equal for workloads with equal inputs and expected outputs, but for an answer that a variant gives. */
  readonly key: string;
  /** With each member of a struct as an operand. */
  readonly workload: Workload;
  private readonly inputsKey: string;
  private readonly recipes: Map<string, Recipe>;
  private readonly given = new Map<string, Recipe>();
  private readonly generators: Generator[];
  private generating?: Promise<Arrays<Uint8Array>>;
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
    const { kernel, outputs, values } = workload;
    this.recipes = inputRecipes(workload, project);
    for (const tensor of outputs) {
      const data = workload.case.outputs.get(tensor.name);
      if (data) this.given.set(tensor.name, recipeOf(data, tensor, workload, project));
    }
    this.generators = generatorsOf(workload);
    this.inputsKey = inputsKeyOf(project, workload, this.recipes);
    const { reference } = this;
    const judge = reference?.kind === 'file' ? sourceOf(project, reference) : reference?.variant;
    const sources = [judge, kernel.verify && sourceOf(project, kernel.verify)];
    const rules = kernel.outputs.map(({ start, valid, unordered }) => [start, valid, unordered]);
    this.key = digestData([this.inputsKey, describe(outputs, this.given), rules, [...values], sources]);
  }

  get reference(): Reference | null {
    return referenceOf(this.workload);
  }

  /** What the reference logged on the case's own inputs, when it was last called on them. */
  get logs(): string[] {
    return logCache.get(this.key) ?? [];
  }

  /** Runs the kernel's `generate` functions, which must come before `inputs`. */
  async generate(): Promise<void> {
    if (this.generators.length === 0) return;
    this.madeInputs ??= inputCache.get(this.inputsKey) ?? (await (this.generating ??= this.generateNow()));
    inputCache.set(this.inputsKey, this.madeInputs);
  }

  /** As dense buffers hold them. */
  inputs(): Arrays<Uint8Array> {
    if (this.generators.length > 0 && !this.madeInputs) throw new Error('The inputs have not been generated yet.');
    this.madeInputs ??= inputCache.get(this.inputsKey) ?? this.givenInputs();
    inputCache.set(this.inputsKey, this.madeInputs);
    return this.madeInputs;
  }

  /** Those that are not generated. */
  givenInputs(): Map<string, Uint8Array> {
    const given = this.workload.inputs.filter(({ name }) => this.recipes.has(name));
    return new Map(given.map((input) => [input.name, inputBytes(input, this.recipes.get(input.name)!)]));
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

  /** What a script of the project is called with. */
  argument(changes: Changes, made = this.inputs()): ReferenceCall['argument'] {
    const { kernel, inputs, outputs, values, key } = this.workload;
    const { params = new Map(), fill = 0 } = changes;
    const blank = (shape: number[]): Float64Array => new Float64Array(elementCount(shape)).fill(fill);
    const arrays = new Map<string, Float64Array>();
    for (const { name, dtype, shape } of inputs.filter((input) => input.name !== key.absent))
      arrays.set(name, changes.inputs?.get(name) ?? (made.has(name) ? decode(dtype, made.get(name)!) : blank(shape)));
    outputs.forEach(({ name, shape }, i) => {
      const { start } = kernel.outputs[i]!;
      const input = start.kind === 'input' ? arrays.get(start.input) : undefined;
      arrays.set(name, changes.outputs?.get(name) ?? input?.slice() ?? blank(shape));
    });
    const flags = kernel.inputs
      .filter((input) => input.optional)
      .map(({ name }) => [`has_${operandOf(name)}`, name !== key.absent]);
    return Object.fromEntries([...values, ...params, ...flags, ...arrays]) as ReferenceCall['argument'];
  }

  callScript(
    { file, exportName }: Script,
    call: Pick<ReferenceCall, 'argument' | 'outputs' | 'random'>,
  ): Promise<ReferenceReply> {
    const source = readText(this.project, file, 'reference');
    return this.callReference({ source, exportName, ...call, timeLimitMs: timeLimitMs(this.workload) }, this.signal);
  }

  private async generateNow(): Promise<Arrays<Uint8Array>> {
    const made = this.givenInputs();
    for (const generator of this.generators) {
      const values = await runGenerator(this, generator, made);
      generator.inputs.forEach((input, i) => made.set(input.name, inputBytes(input, { make: () => values[i]! })));
    }
    return made;
  }

  private async compute(): Promise<Arrays<Float64Array>> {
    await this.generate();
    const expected = new Map<string, Float64Array>();
    for (const output of this.workload.outputs) {
      const stated = this.stated(output.name);
      if (stated) expected.set(output.name, stated);
      else if (this.reference?.kind === 'file') {
        const values = (await this.evaluate()).get(output.name)!;
        await checkReference(this, output, values);
        expected.set(output.name, asTexels(output, roundTo(output.dtype, values)));
      }
    }
    return expected;
  }

  private async call(changes?: Changes): Promise<Arrays<Float64Array>> {
    const script = this.workload.kernel.reference as Script;
    const outputs = this.workload.outputs.map(({ name }) => name);
    await this.generate();
    const reply = await this.callScript(script, { argument: this.argument(changes ?? {}), outputs });
    if (!changes && reply.logs) logCache.set(this.key, reply.logs);
    return reply.ok ? new Map(outputs.map((name, i) => [name, reply.outputs[i]!])) : failScript(script, reply);
  }
}
