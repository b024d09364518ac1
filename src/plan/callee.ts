// What a `kernel` step asks of the section that it names: a Workload, worked out from what the step binds.
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { didYouMean, listed, respelling } from '../base/suggest.ts';
import { bareName, evaluate, namesOf, type Expr } from '../contract/expr.ts';
import type { Case, Kernel, Key, Operand, Placement } from '../contract/kernel.ts';
import { paramNeeds } from '../contract/params.ts';
import { solveDims } from '../contract/solve-dims.ts';
import type { CallStep } from '../contract/steps.ts';
import { snapped, type Formula } from '../runtime/formula.ts';
import { isDense } from '../tensor/layout.ts';
import { formatShape } from '../tensor/shape.ts';
import { sameStruct } from '../tensor/struct.ts';
import { apply, formulaNamed, formulaOf, isExtent, type Formulas } from './formulas.ts';
import { tensorsOf, type Frame, type StepScope, type View } from './frame.ts';
import type { Variables } from './variables.ts';
import { checkWhere, describeIn, elementText, shapedWorkload, type Workload } from './workload.ts';

/** The caller's buffer for each operand of the callee, but for an absent input. */
export type Arguments = Map<string, View>;

const operandsOf = ({ inputs, outputs }: Kernel): Operand[] => [...inputs, ...outputs];
const placeOf = (step: CallStep, name: string): Span => step.bind.get(name)?.span ?? step.kernel.span;

/** The names in its shapes, and those that only its cases give. */
function dimsOf(kernel: Kernel): { shaping: string[]; all: string[] } {
  const taken = [
    ...kernel.params.map(({ name }) => name),
    ...kernel.inputs.map(({ name }) => `has_${name}`),
    'dtype_bytes',
  ];
  const names = operandsOf(kernel).flatMap(({ shape }) => shape?.flatMap(namesOf) ?? []);
  const shaping = [...new Set(names)].filter((name) => !name.includes('.') && !taken.includes(name));
  return { shaping, all: [...new Set([...shaping, ...(kernel.cases[0]?.dims.keys() ?? [])])] };
}

export function argumentsOf(step: CallStep, kernel: Kernel, { views, workload }: StepScope): Arguments {
  const args: Arguments = new Map();
  for (const { name } of operandsOf(kernel)) {
    const bound = step.bind.get(name)?.value;
    const view = views.get(!bound ? name : Array.isArray(bound) ? '' : (bareName(bound) ?? ''));
    if (view) args.set(name, view);
    else if (bound) fail('binding', `\`${name}\` is an operand, so bind it to a buffer.`, placeOf(step, name));
  }
  for (const { name, start } of kernel.outputs) {
    if (start.kind !== 'input') continue;
    // The two are one variable, so binding one of them counts for more than the other's default.
    const pair = [name, start.input];
    const [bound, ...more] = pair.filter((one) => step.bind.has(one));
    const either = args.get(bound ?? name) ?? args.get(start.input);
    if (either) for (const one of pair) if (!args.has(one) || (bound && more.length === 0)) args.set(one, either);
  }
  for (const operand of operandsOf(kernel)) {
    const { name } = operand;
    const absent = args.get(name)?.name === workload.key.absent;
    if (absent) args.delete(name);
    if (args.has(name) || ('optional' in operand && operand.optional)) continue;
    const fix = absent
      ? `\`${workload.key.absent}\` is absent here. Add \`repeat: has_${workload.key.absent}\` to leave the step out.`
      : `Add \`bind: { ${name}: … }\` with one of ${listed(views.keys())}.`;
    fail('binding', `\`${kernel.name}\` needs a buffer for \`${name}\`. ${fix}`, placeOf(step, name));
  }
  return args;
}

function keyFor(step: CallStep, kernel: Kernel, args: Arguments): Key {
  const absent = kernel.inputs.find(({ name }) => !args.has(name))?.name ?? null;
  let keys = kernel.keys.filter((key) => key.absent === absent);
  for (const { name, element, texture } of operandsOf(kernel).filter((one) => one.name !== absent)) {
    const given = args.get(name)!;
    const wanted = [
      ...new Set(keys.map(({ operands }) => element?.name ?? (texture ? `texture ${texture}` : operands.get(name)!))),
    ];
    keys = keys.filter(
      ({ operands }) => operands.get(name) === given.dtype && !element === !given.struct && texture === given.texture,
    );
    if (keys.length > 0) continue;
    const takes = `\`${kernel.name}\` takes \`${name}\` as ${wanted.join(' or ')} here`;
    fail('binding', `${takes}, but \`${given.name}\` is ${elementText(given)}.`, placeOf(step, name));
  }
  return keys[0]!;
}

function boundValue(step: CallStep, name: string, { scope }: StepScope): number | undefined {
  const bound = step.bind.get(name)?.value;
  if (Array.isArray(bound)) fail('binding', `\`${name}\` takes one value, not a list.`, placeOf(step, name));
  return bound && snapped(evaluate(bound, scope));
}

function paramsFor(step: CallStep, kernel: Kernel, stepScope: StepScope): Map<string, number> {
  const params = kernel.params.map(({ name, kind }): [string, number] => {
    const value = boundValue(step, name, stepScope) ?? stepScope.scope.get(name);
    const at = placeOf(step, name);
    if (value === undefined)
      fail('binding', `\`${kernel.name}\` needs a value for \`${name}\`. Add \`bind: { ${name}: … }\`.`, at);
    const needs = paramNeeds(kind, value);
    return needs
      ? fail('binding', `\`${name}\` is of kind ${kind}: it needs ${needs}, not ${value}.`, at)
      : [name, value];
  });
  return new Map(params);
}

function disagrees(step: CallStep, name: string, wanted: string, given: View): never {
  const needs = `\`${step.kernel.name}\` needs \`${name}\` to be ${wanted}`;
  return fail('binding', `${needs}, but \`${given.name}\` is ${formatShape(given.shape)}.`, placeOf(step, name));
}

function dimsFor(
  step: CallStep,
  kernel: Kernel,
  args: Arguments,
  params: Case['params'],
  stepScope: StepScope,
): Case['dims'] {
  const { shaping, all } = dimsOf(kernel);
  const known = new Map(params);
  const isDim = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;
  for (const dim of all) {
    const value = boundValue(step, dim, stepScope);
    if (value === undefined) continue;
    if (!isDim(value)) fail('binding', `\`${dim}\` is a dim, so it cannot be ${value}.`, placeOf(step, dim));
    known.set(dim, value);
  }
  const equations = operandsOf(kernel).flatMap(({ name, shape }) => {
    const given = args.get(name);
    if (given) describeIn(known, name, given.layout);
    if (!given || !shape) return [];
    if (shape.length !== given.shape.length)
      disagrees(step, name, `[${shape.map(({ text }) => text).join(', ')}]`, given);
    return shape.map((expr, axis) => ({ expr, extent: given.shape[axis]! }));
  });
  solveDims(all, equations, known, new Map([...stepScope.scope].filter(([, value]) => isDim(value))));
  for (const dim of shaping.filter((one) => !known.has(one))) {
    // Only an absent input has it, so any size will do.
    if (!equations.some(({ expr }) => namesOf(expr).includes(dim))) known.set(dim, 1);
    else {
      const told = [...args].map(([name, { shape }]) => `\`${name}\` ${formatShape(shape)}`).join(', ');
      const fix = `Mend the shapes, or choose with \`bind: { ${dim}: … }\`.`;
      fail(
        'binding',
        `No one value of \`${dim}\` gives \`${kernel.name}\` the shapes ${told}. ${fix}`,
        step.kernel.span,
      );
    }
  }
  return new Map(all.filter((dim) => known.has(dim)).map((dim) => [dim, known.get(dim)!]));
}

function placementsOf(kernel: Kernel, args: Arguments, span: Span): Case['placements'] {
  const literal = (value: number): Expr => {
    return { text: String(value), span, tree: { kind: 'number', value, start: 0, end: 0 } };
  };
  const placements = kernel.inputs.flatMap(({ name }): [string, Placement][] => {
    const layout = args.get(name)?.layout;
    if (!layout || isDense(layout)) return [];
    return [[name, { strides: layout.strides.map(literal), offset: literal(layout.offset), span }]];
  });
  return new Map(placements);
}

/** It stands by itself: its case has default data, so that the callee can be verified and timed alone. */
export function calleeWorkload(step: CallStep, kernel: Kernel, args: Arguments, stepScope: StepScope): Workload {
  const key = keyFor(step, kernel, args);
  const params = paramsFor(step, kernel, stepScope);
  const dims = dimsFor(step, kernel, args, params, stepScope);
  const { span } = step.kernel;
  const name = [...dims].map(([dim, value]) => `${dim}=${value}`).join() || 'default';
  const data = { inputs: new Map(), outputs: new Map(), placements: placementsOf(kernel, args, span), seed: 1 };
  const workload = shapedWorkload(kernel, { name, span, dims, params, ...data, diagnostics: [] }, key);
  for (const { name: operand, shape } of [...workload.inputs, ...workload.outputs]) {
    const given = args.get(operand);
    if (given && String(given.shape) !== String(shape)) disagrees(step, operand, formatShape(shape), given);
  }
  checkWhere(workload, `This call of \`${kernel.name}\`, with ${name},`);
  return workload;
}

/** The formulas for a callee's dims and params. A dim that had to be solved for fixes all that it may depend on. */
export function calleeFormulas(
  step: CallStep,
  { kernel, case: solved }: Workload,
  args: Arguments,
  stepScope: StepScope,
  variables: Variables,
): Formulas {
  const formulas = new Map<string, Formula>();
  for (const name of [...solved.params.keys(), ...solved.dims.keys()]) {
    const bound = step.bind.get(name)?.value as Expr | undefined;
    const [extent] = operandsOf(kernel).flatMap(({ name: operand, shape }) => {
      const axis = shape?.findIndex((expr) => bareName(expr) === name) ?? -1;
      return args.get(operand)?.extents.filter((_, i) => i === axis) ?? [];
    });
    const formula = bound
      ? apply('snap', formulaOf(bound, stepScope))
      : solved.params.has(name)
        ? formulaNamed(name, stepScope)
        : extent;
    if (formula === undefined) {
      const known = [...[...args.values()].flatMap(({ extents }) => extents), formulaNamed(name, stepScope)];
      variables.fix(
        `the dim \`${name}\` of \`${kernel.name}\` is worked out from it: give that with \`bind\``,
        ...known,
      );
      continue;
    }
    // Another value may call for another variant of the callee.
    variables.holdStill(formula);
    const kind = kernel.params.find((param) => param.name === name)?.kind;
    const fits = kind === 'f32' ? 1 : kind === 'i32' ? apply('whole', formula) : isExtent(formula);
    variables.require(fits, `a whole number for \`${name}\` in \`${kernel.name}\``);
    formulas.set(name, kind === 'f32' ? apply('f32', formula) : formula);
  }
  return formulas;
}

/** A callee reads its caller's buffers as they lie, so their structs must be laid out alike. */
export function checkStructs(step: CallStep, { slots }: Frame, args: Arguments): void {
  for (const { name, struct } of slots.filter(({ role }) => role !== 'scratch').flatMap(tensorsOf)) {
    const given = args.get(name);
    if (!given || sameStruct(struct, given.struct)) continue;
    const takes = `\`${step.kernel.name}\` takes \`${name}\` as its own \`${struct!.name}\``;
    const differs = `whose members or layout differ from those of \`${given.name}\``;
    fail('binding', `${takes}, ${differs}. Declare the struct once, in a file that both include.`, placeOf(step, name));
  }
}

/** A slip in `bind` would otherwise leave an operand to the buffer of its own name. */
export function checkBind(step: CallStep, kernel: Kernel): void {
  const known = [...[...operandsOf(kernel), ...kernel.params].map(({ name }) => name), ...dimsOf(kernel).all];
  for (const [name, { span }] of step.bind) {
    if (known.includes(name)) continue;
    const choices = didYouMean(name, known) || ` It has ${listed(known)}.`;
    fail(
      'binding',
      `\`${kernel.name}\` has no operand, param or dim \`${name}\`.${choices}`,
      span,
      respelling(name, known, span),
    );
  }
}
