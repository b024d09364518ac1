// The inputs and expected outputs of workloads, made on demand and kept by content.
import { LRUCache } from 'lru-cache';
import { digestData } from '../base/digest.ts';
import { makeRoom } from '../base/memory.ts';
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
import type { Values } from '../tensor/values.ts';
import { generatorsOf, runGenerator, type Generator } from './generate.ts';
import { checkReference } from './reference-faults.ts';
import type { CallReference, ReferenceCall, ReferenceReply } from './reference.ts';
import { failScript } from './scripts.ts';

/** By the operand's name, or a member's, such as `ps.pos`. */
export type Arrays<T> = ReadonlyMap<string, T>;

/** What the reference gets in place of the case's own. */
export interface Changes {
  inputs?: Arrays<Values>;
  params?: ReadonlyMap<string, number>;
  /** What the outputs hold. */
  outputs?: Arrays<Values>;
  /** What an output starts as, unless it is in place, and so does an input that is yet to be generated. */
  fill?: number;
}

const CACHE_BYTES = 2 ** 28;
const bytesOf = (arrays: Arrays<ArrayBufferView>): number =>
  [...arrays.values()].reduce((sum, array) => sum + array.byteLength, 1024);
const inputCache = new LRUCache<string, Arrays<Uint8Array>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
const referenceCache = new LRUCache<string, Arrays<Values>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
/** For outputs that are too large to keep as the reference left them, at 8 bytes an element. */
const expectedCache = new LRUCache<string, Arrays<Values>>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
const MOST_UNROUNDED_BYTES = 2 ** 25;
const logCache = new LRUCache<string, string[]>({ max: 256 });

const TOO_LARGE =
  'If the case is too large for JavaScript, give it `reference: VARIANT`: a variant that passes the smaller cases then judges it.';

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
  private evaluated?: Arrays<Values>;
  private computed?: Promise<Arrays<Values>>;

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
  expected(): Promise<Arrays<Values>> {
    return (this.computed ??= this.compute());
  }

  /** The same for another case or key. */
  for(workload: Workload): TestData {
    return new TestData(this.project, workload, this.callReference, this.signal);
  }

  /** The values that the case gives for an output, if it does. */
  stated(output: string): Values | undefined {
    return this.given.get(output)?.make();
  }

  /** What an in-place output starts as. Any other starts as zeros. */
  startOf(output: string): Values | undefined {
    const index = this.workload.outputs.findIndex(({ name }) => name === output);
    const { start } = this.workload.kernel.outputs[index]!;
    const input = start.kind === 'input' ? this.inputs().get(start.input) : undefined;
    return input && decode(this.workload.outputs[index]!.dtype, input);
  }

  /** Every output as the reference file leaves it, not rounded. */
  async evaluate(changes?: Changes): Promise<Arrays<Values>> {
    if (changes) return this.call(changes);
    const evaluated = this.evaluated ?? referenceCache.get(this.key) ?? (await this.call());
    referenceCache.set(this.key, evaluated);
    return (this.evaluated = evaluated);
  }

  /** What a script of the project is called with. */
  argument(changes: Changes, made = this.inputs()): ReferenceCall['argument'] {
    const { kernel, inputs, outputs, values, key } = this.workload;
    const { params = new Map(), fill = 0 } = changes;
    const blank = (shape: number[]): Values => {
      // Zeros that are never written take no memory.
      const zeros = new Float32Array(elementCount(shape));
      return Object.is(fill, 0) ? zeros : zeros.fill(fill);
    };
    const arrays = new Map<string, Values>();
    for (const { name, dtype, shape } of inputs.filter((input) => input.name !== key.absent))
      arrays.set(name, changes.inputs?.get(name) ?? (made.has(name) ? decode(dtype, made.get(name)!) : blank(shape)));
    outputs.forEach(({ name, shape }, i) => {
      const { start } = kernel.outputs[i]!;
      const input = start.kind === 'input' ? arrays.get(start.input) : undefined;
      arrays.set(name, changes.outputs?.get(name) ?? input ?? blank(shape));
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
    makeRoom(8 * elementsOf(this.workload));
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

  private async compute(): Promise<Arrays<Values>> {
    await this.generate();
    const known = expectedCache.get(this.key);
    if (known) return known;
    const expected = new Map<string, Values>();
    for (const output of this.workload.outputs) {
      const stated = this.stated(output.name);
      if (stated) expected.set(output.name, stated);
      else if (this.reference?.kind === 'file') {
        const values = (await this.evaluate()).get(output.name)!;
        await checkReference(this, output, values);
        expected.set(output.name, asTexels(output, roundTo(output.dtype, values)));
      }
    }
    // Only slack needs them again, and that calls the reference many times anyway.
    if (this.evaluated && bytesOf(this.evaluated) > MOST_UNROUNDED_BYTES) {
      referenceCache.delete(this.key);
      expectedCache.set(this.key, expected);
      this.evaluated = undefined;
    }
    return expected;
  }

  private async call(changes?: Changes): Promise<Arrays<Values>> {
    const script = this.workload.kernel.reference as Script;
    const outputs = this.workload.outputs.map(({ name }) => name);
    await this.generate();
    const reply = await this.callScript(script, { argument: this.argument(changes ?? {}), outputs });
    if (!changes && reply.logs) logCache.set(this.key, reply.logs);
    if (reply.ok) return new Map(outputs.map((name, i) => [name, reply.outputs[i]!]));
    const { kernel, case: testCase } = this.workload;
    const isWritten = kernel.cases.some(({ name }) => name === testCase.name);
    return failScript(
      script,
      reply.stopped && isWritten ? { ...reply, message: `${reply.message} ${TOO_LARGE}` } : reply,
    );
  }
}
