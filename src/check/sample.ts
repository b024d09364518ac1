// A generated case: first as the few choices that decide it, then as a contract would write it, then as it runs.
import type { Span } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { CaseInput, WrittenCase } from '../contract/edit/add-case.ts';
import type { Expr } from '../contract/expr.ts';
import type { Case, Data, Variant } from '../contract/kernel.ts';
import type { LayoutClaim } from '../contract/layout.ts';
import { numberAt } from '../contract/webgpu/data.ts';
import { byMember, membersOf } from '../plan/members.ts';
import type { Config } from '../plan/plan.ts';
import { shapedWorkload, skip, workloadOf, type Tensor, type Workload } from '../plan/workload.ts';
import { isDense } from '../tensor/layout.ts';
import type { Dims } from './dims.ts';
import { domainOf } from './domain.ts';
import { dataFor, PATTERNS, type Pattern } from './values.ts';
import { DENSE, layoutOf, type View } from './views.ts';

const RESEEDED = 9;

/** One variant under one key. */
export interface CaseSource {
  project: Project;
  variant: Variant;
  /** The written cases under that key. */
  written: Workload[];
  seed: number;
}

export interface Sample {
  /** The written case that gives it its params, and the dims that no shape has. */
  model: Workload;
  dims: Dims;
  /** Those that differ from the model's. */
  params?: ReadonlyMap<string, number>;
  config: Config;
  /** By input; the others are dense. */
  views: Map<string, View>;
  pattern: Pattern;
  /** It is as large as the contract allows, so it may be past a limit of the adapter or of the sanitizers. */
  large?: boolean;
}

export interface Made {
  written: WrittenCase;
  workload: Workload;
}

export function paramsOf({ model, params = new Map() }: Pick<Sample, 'model' | 'params'>): Map<string, number> {
  return new Map([...model.case.params, ...params]);
}

export function claimOn({ layouts }: Variant, { kernel }: Workload, index: number): LayoutClaim {
  const { name, layout } = kernel.inputs[index]!;
  return layouts.get(name) ?? layout;
}

const pairs = (values: Iterable<[string, unknown]>, sign: string): string =>
  [...values].map((pair) => pair.join(sign)).join(',');

/** No pattern applies to an input that `generate` fills, so the first few patterns each draw it from another seed. */
function seedOf({ model, pattern }: Sample, { seed }: CaseSource): number {
  const turn = Object.keys(PATTERNS).indexOf(pattern);
  return turn < RESEEDED && model.kernel.inputs.some(({ generate }) => generate) ? seed + turn : seed;
}

function nameOf(sample: Sample, source: CaseSource): string {
  const { written, variant } = source;
  const { model, dims, config, views } = sample;
  const pattern = model.kernel.inputs.every(({ generate }) => generate)
    ? `seed=${seedOf(sample, source)}`
    : sample.pattern;
  const varied = [...paramsOf(sample)].filter(([name, value]) =>
    written.some((one) => one.case.params.get(name) !== value),
  );
  const tuned = Object.entries(config).filter(([name]) =>
    variant.tune.some((one) => one.name === name && one.values.length > 1),
  );
  const laid = [...views].map(([name, view]): [string, string] => [name, view.name]);
  return [pairs([...new Map([...model.case.dims, ...dims]), ...varied, ...tuned], '='), pairs(laid, ':'), pattern]
    .filter(Boolean)
    .join(' ');
}

function caseOf({ name, dims = {}, params = {}, inputs = {}, seed = 1 }: WrittenCase, span: Span): Case {
  const number = (value: number): Expr => {
    const text = String(value);
    return { text, span, tree: { kind: 'number', value, start: 0, end: text.length } };
  };
  const dataOf = ({ uniform, constant, values }: CaseInput): Data | undefined => {
    if (uniform) return { kind: 'uniform', lo: number(uniform[0]), hi: number(uniform[1]), span };
    if (values) return { kind: 'values', values: values.map((value) => numberAt({ value })!), span };
    return constant === undefined ? undefined : { kind: 'constant', value: number(constant), span };
  };
  const made: Case = {
    name,
    span,
    seed,
    params: new Map(Object.entries(params)),
    dims: new Map(Object.entries(dims)),
    inputs: new Map(),
    placements: new Map(),
    outputs: new Map(),
    diagnostics: [],
  };
  for (const [input, one] of Object.entries(inputs)) {
    const members = Object.entries(one.members ?? {}).map(([path, own]) => [`${input}.${path}`, own] as const);
    for (const [name, own] of [[input, one] as const, ...members]) {
      const data = dataOf(own);
      if (data) made.inputs.set(name, data);
    }
    if (one.strides)
      made.placements.set(input, { strides: one.strides.map(number), offset: number(one.offset!), span });
  }
  return made;
}

/** Fails on dims that the section does not allow. */
export function make(sample: Sample, source: CaseSource): Made {
  const { kernel, key, case: model } = sample.model;
  const { project, variant } = source;
  const seed = seedOf(sample, source);
  const dims = new Map([...model.dims, ...sample.dims]);
  const bare: WrittenCase = {
    name: nameOf(sample, source),
    ...(dims.size > 0 && { dims: Object.fromEntries(dims) }),
    ...(model.params.size > 0 && { params: Object.fromEntries(paramsOf(sample)) }),
    ...(seed !== 1 && { seed }),
  };
  const run = (one: WrittenCase): Workload => workloadOf(kernel, caseOf(one, variant.span), key);
  // The section's `where` may speak of strides, so it waits for them.
  const shaped = shapedWorkload(kernel, caseOf(bare, variant.span), key);
  // Data and params may go together, as values below `bins` do.
  const alike = source.written.filter((one) => String([...one.case.params]) === String([...model.params]));
  const flat = byMember(shaped);
  const dataOf = ({ name, shape, span }: Tensor): CaseInput => {
    const index = flat.inputs.findIndex((one) => one.name === name);
    const domain = domainOf(project, alike.map(byMember), index, flat);
    return dataFor(
      sample.pattern,
      domain ?? skip('not-eligible', `No value suits \`${name}\`.`, span),
      shape,
      seed,
      name,
      index,
    );
  };
  const inputs = shaped.inputs.flatMap((tensor, index): [string, CaseInput][] => {
    const { name, shape, struct } = tensor;
    const filled = membersOf(tensor).filter((one) => !one.shape.includes(0));
    if (name === key.absent || filled.length === 0) return [];
    const { generate } = kernel.inputs[index]!;
    const data = generate
      ? {}
      : struct
        ? { members: Object.fromEntries(filled.map((one) => [one.name.slice(name.length + 1), dataOf(one)])) }
        : dataOf(tensor);
    if (struct?.lead) return generate ? [] : [[name, data]];
    const layout = layoutOf(sample.views.get(name) ?? DENSE, shape, claimOn(variant, shaped, index));
    const plain = isDense(layout) && layout.strides.every((stride) => stride > 0);
    const placed = !plain && { strides: layout.strides, offset: layout.offset };
    return generate && !placed ? [] : [[name, { ...data, ...placed }]];
  });
  const written = { ...bare, ...(inputs.length > 0 && { inputs: Object.fromEntries(inputs) }) };
  return { written, workload: run(written) };
}
