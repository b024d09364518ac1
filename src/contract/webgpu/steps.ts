// A variant's steps. One that has an `entry_point` of its own is its own one step.
import { listed } from '../../base/suggest.ts';
import { readExpr } from '../claims.ts';
import { bareName, type Expr } from '../expr.ts';
import type { Field } from '../field.ts';
import { LIMITS } from '../limits.ts';
import { leafStepsOf, type CallStep, type EntryStep, type Step, type WrittenName } from '../steps.ts';
import { readDefines, type Defines } from './defines.ts';
import { buffersIn, checkNames, exprScopeOf, readExprs, writtenName, type Names } from './names.ts';
import { fileRef, splitEntry } from './parts.ts';
import { readSampler } from './textures.ts';

const KINDS = ['entry_point', 'kernel', 'steps'] as const;

/** For each kind of step, the keys that it cannot have, and what to do with them. */
const STRAYS = {
  entry_point: { keys: ['variant'], advice: 'it chooses among the variants of a `kernel`' },
  kernel: {
    keys: ['threads', 'workgroups', 'indirect', 'defines'],
    advice: "a kernel's own variant says how it is compiled and launched",
  },
  steps: {
    keys: ['threads', 'workgroups', 'indirect', 'bind', 'variant'],
    advice: 'give it to each step that needs it',
  },
};

interface Known {
  buffers: string[];
  scope: Set<string>;
  defines: Defines;
}

export function readSteps(variant: Field, names: Names, defines: Defines): Step[] {
  const known = { buffers: buffersIn(names), scope: exprScopeOf(names), defines };
  if (!variant.at('steps').node) return readEntry(variant, known).map((step) => ({ ...step, repeat: null }));
  if (variant.at('entry_point').node) variant.at('steps').error('binding', 'Give `entry_point` or `steps`, not both.');
  failOnStrays(variant, 'steps', 'variant');
  const steps = readList(variant.at('steps'), known);
  if (leafStepsOf(steps).length <= LIMITS.steps) return steps;
  variant.at('steps').error('binding', `A variant may have at most ${LIMITS.steps} steps. Use \`repeat\`.`);
  return [];
}

function failOnStrays(at: Field, kind: keyof typeof STRAYS, spared?: string): void {
  const { keys, advice } = STRAYS[kind];
  for (const key of keys) {
    if (key !== spared && at.at(key).node)
      at.error('binding', `\`${key}\` does not go with \`${kind}\`: ${advice}.`, at.at(key).keySpan);
  }
}

function readList(list: Field, known: Known): Step[] {
  return list.items().flatMap((at): Step[] => {
    const [kind, other] = KINDS.filter((key) => at.at(key).node);
    if (!kind || other) return at.error('binding', `A step needs exactly one of ${listed(KINDS)}.`) ?? [];
    failOnStrays(at, kind);
    const repeat = readRepeat(at, known);
    const scope = at.at('repeat').node ? new Set(known.scope).add('iteration') : known.scope;
    const inner = { ...known, scope, defines: readDefines(at.at('defines'), known.defines) };
    if (kind === 'steps') return [{ kind: 'group', steps: readList(at.at('steps'), inner), repeat }];
    if (kind === 'kernel') return [{ ...readCall(at, inner), repeat }];
    return readEntry(at, inner).map((step) => ({ ...step, repeat }));
  });
}

function readRepeat(at: Field, { buffers, scope }: Known): Step['repeat'] {
  const swap = at.at('swap');
  if (swap.node && !at.at('repeat').node)
    swap.error('binding', '`swap` needs `repeat`. To trade the names once, add `repeat: 1`.', swap.keySpan);
  const swaps = swap.node ? readSwaps(swap, buffers) : [];
  const [iterations] = readExprs(at.at('repeat'), scope);
  return iterations ? { iterations, swaps } : null;
}

function readBuffer(at: Field, buffers: string[]): WrittenName {
  const written = writtenName(at);
  if (!buffers.includes(written.name))
    at.unknown('binding', `No buffer is called \`${written.name}\`.`, written.name, buffers);
  return written;
}

/** The pairs trade names in the order written, so `[[a, b], [b, c]]` takes three buffers round. */
function readSwaps(swap: Field, buffers: string[]): [WrittenName, WrittenName][] {
  const pairs = swap.items().some(({ isList }) => isList) ? swap.items() : [swap];
  return pairs.flatMap((pair): [WrittenName, WrittenName][] => {
    const items = pair.items();
    if (items.length !== 2 || items.some(({ text }) => text === undefined))
      return pair.error('binding', '`swap` takes a pair, `[a, b]`, or a list of pairs, `[[a, b], [c, d]]`.') ?? [];
    const [a, b] = items.map((item) => readBuffer(item, buffers)) as [WrittenName, WrittenName];
    if (a.name === b.name) pair.error('binding', '`swap` needs two different buffers.');
    return [[a, b]];
  });
}

function readCall(at: Field, known: Known): Omit<CallStep, 'repeat'> {
  for (const [, field] of samplersIn(at))
    field.error('binding', "A kernel's own variant sets its samplers, so a call cannot.", field.keySpan);
  const variant = at.at('variant').node ? writtenName(at.at('variant')) : null;
  return { kind: 'call', kernel: writtenName(at.at('kernel')), variant, bind: readBind(at.at('bind'), known) };
}

function readEntry(at: Field, known: Known): Omit<EntryStep, 'repeat'>[] {
  const [unit, other] = (['threads', 'workgroups', 'indirect'] as const).filter((key) => at.at(key).node);
  if (other) at.at(other).error('binding', `Give \`${unit}\` or \`${other}\`, not both.`);
  const indirect = unit === 'indirect' && { indirect: readBuffer(at.at(unit), known.buffers) };
  const launch =
    unit && unit !== 'indirect' ? { unit, counts: readExprs(at.at(unit), known.scope), span: at.at(unit).span } : null;
  const bind = readBind(at.at('bind'), known);
  const samplers = new Map(samplersIn(at).map(([name, field]) => [name, readSampler(field)]));
  const [path, entry = null] = splitEntry(at.at('entry_point').text ?? '');
  const file = path
    ? fileRef(path, 'wgsl', at.at('entry_point'))
    : at.at('entry_point').error('binding', 'A variant needs an `entry_point`, its .wgsl file, or `steps`.');
  return file
    ? [
        {
          kind: 'entry',
          file,
          entry,
          defines: known.defines,
          launch,
          ...indirect,
          bind,
          ...(samplers.size > 0 && { samplers }),
        },
      ]
    : [];
}

const samplersIn = (step: Field): [string, Field][] =>
  step
    .at('bind')
    .entries()
    .filter(([, field]) => field.isMap);

function readBind(mapping: Field, known: Known): EntryStep['bind'] {
  const bind: EntryStep['bind'] = new Map();
  for (const [name, field] of mapping.entries()) {
    if (field.isMap) continue;
    const value = field.isList ? readExprs(field, known.scope) : readBound(field, known);
    if (value) bind.set(name, { value, span: field.keySpan });
  }
  return bind;
}

/** A buffer, or an expression. */
function readBound(field: Field, { buffers, scope }: Known): Expr | undefined {
  const expr = readExpr(field);
  if (expr) checkNames(expr, bareName(expr) === undefined ? scope : new Set([...buffers, ...scope]), field);
  return expr;
}
