// Drafts shapes. Every axis of every operand starts as a dim of its own; each rule or constraint that can be read
// then makes two of them one, or names one. What is prose is left for the author.
import { parseRule } from '../../vocabulary.ts';
import {
  constraintsOf,
  conventionIn,
  extentsNamedBy,
  listedExtents,
  operandFor,
  ranksOf,
  reduces,
  twinsOf,
} from './ranks.ts';
import type { Namer, PortOperand, PortSignature } from './signature.ts';

export interface Shapes {
  /** A dim's name or a number, for each axis. */
  of: Map<PortOperand, string[]>;
  /** The dim that a name of the original has become. */
  dims: Map<string, string>;
}

/** Equal axes form a tree, whose root stands for them all. */
interface Axis {
  parent?: Axis;
  wanted?: string;
  name?: string;
}

function rootOf(axis: Axis): Axis {
  return axis.parent ? rootOf(axis.parent) : axis;
}

function unite(a: Axis | undefined, b: Axis | undefined): void {
  const [kept, other] = [a && rootOf(a), b && rootOf(b)];
  if (!kept || !other || kept === other) return;
  other.parent = kept;
  kept.wanted ??= other.wanted;
}

export function draftShapes(signature: PortSignature, cost: string, namer: Namer, notes: string[]): Shapes {
  const { inputs, outputs, params } = signature;
  const words = new Set([...params.map(({ role }) => role), ...(cost.match(/\w+/g) ?? [])]);
  const mentions = [cost, ...params.map((param) => param.constraint), ...inputs.flatMap(constraintsOf)].join(' ');
  const axes = new Map(
    [...ranksOf(signature, mentions, words)].map(([operand, rank]) => [
      operand,
      Array.from({ length: rank }, (): Axis => ({})),
    ]),
  );
  const axesOf = (role: string | undefined): Axis[] => axes.get(operandFor(signature, role)!) ?? [];
  const named = new Map<string, Axis>();
  const call = (axis: Axis | undefined, wanted: string): void => {
    if (!axis) return;
    if (!named.has(wanted)) named.set(wanted, { wanted });
    unite(axis, named.get(wanted));
  };

  for (const { a, b, rankOnly } of twinsOf(signature))
    if (!rankOnly) axes.get(a)!.forEach((axis, i, all) => unite(axis, axes.get(b)!.at(i - all.length)));

  for (const output of outputs) {
    const own = axes.get(output)!;
    const { name, args } = parseRule(output.shapeRule);
    listedExtents(output.shapeRule).forEach((extent, i) => operandFor(signature, extent) ?? call(own[i], extent));
    if (reduces(output.shapeRule)) own.forEach((axis, i) => unite(axis, axes.get(inputs[0]!)![i]));
    if (name !== 'matmul') continue;
    for (const [names, operand] of Object.entries({ mk: axesOf(args[0]), kn: axesOf(args[1]), mn: own })) {
      if (operand.length < 2) continue;
      [...names].forEach((letter, i) => call(operand.at(i - 2), letter));
      for (let back = 3; back <= operand.length; back++)
        call(operand.at(-back), back === 3 ? 'batch' : `batch${back - 2}`);
    }
  }

  for (const input of inputs)
    for (const piece of constraintsOf(input)) {
      const own = axes.get(input)!;
      unite(own.at(-1), axesOf(/^last_dim_eq=(\w+)$/.exec(piece)?.[1]).at(-1));
      const [, index, word, other] = /^dim\[(-?\d+)\] *==? *(\w+)(?:\.dim\[(-?\d+)\])?$/.exec(piece) ?? [];
      if (other) unite(own.at(Number(index)), axesOf(word).at(Number(other)));
      else if (word && /^([1-9]\d{0,2}|\D\w*)$/.test(word)) call(own.at(Number(index)), word);
    }

  // `m: { constraint: "== lhs.dim[-2]" }` is a dim, not a param.
  for (const { role, constraint } of params) {
    const chain = /^(?:\s*==\s*\w+\.dim\[-?\d+\])+(?=\s*($|[;(,]))/.exec(constraint)?.[0] ?? '';
    for (const [, operand, index] of chain.matchAll(/(\w+)\.dim\[(-?\d+)\]/g))
      call(axesOf(operand).at(Number(index)), role);
  }
  for (const input of inputs) {
    const [names, own] = [extentsNamedBy(input, words), axes.get(input)!];
    if (names.length === own.length) names.forEach((name, i) => call(own[i], name));
  }
  const [convention, first] = [conventionIn(words), axes.get(inputs[0]!)!];
  if (convention.length === first.length) convention.forEach((name, i) => call(first[i], name));

  const isFree = (axis: Axis): boolean => !rootOf(axis).wanted && !rootOf(axis).name;
  const of = new Map<PortOperand, string[]>();
  for (const [operand, own] of axes) {
    if (own.some(isFree) && outputs.some((output) => output === operand))
      notes.push(
        `The shape of \`${operand.name}\` does not follow from the original's rules, so it has dims of its own.`,
      );
    const lone = own.length === 1;
    const names = own.map(rootOf).map((axis, i) => {
      if (/^\d+$/.test(axis.wanted ?? '')) return axis.wanted!;
      const fallback = lone ? (operand === inputs[0] ? 'len' : `${operand.name}_len`) : `${operand.name}_d${i}`;
      return (axis.name ??= namer.take(axis.wanted ?? fallback));
    });
    of.set(operand, names);
  }
  const dims = [...named].flatMap(([word, axis]) => {
    const { name, wanted } = rootOf(axis);
    return [[word, name ?? wanted!] as const];
  });
  return { of, dims: new Map(dims) };
}
