// How many axes each operand of a port gets. Most contracts say `any`, so it is the least that their rules need.
import { LIMITS } from '../../limits.ts';
import { parseRule } from '../../vocabulary.ts';
import type { PortInput, PortOperand, PortSignature } from './signature.ts';

/** Names for the flattened shape of a first input, as Fuel's params and costs have them. */
const CONVENTIONS = [
  ['outer_count', 'seq', 'head_dim'],
  ['outer', 'dim_size', 'inner'],
  ['n_outer', 'd_dim', 'n_inner'],
  ['outer_count', 'last_dim'],
  ['n_rows', 'n_cols'],
];

export function conventionIn(words: Set<string>): string[] {
  return CONVENTIONS.find((names) => names.every((name) => words.has(name))) ?? [];
}

/** The extents that an input's prose lists, as in `flat [outer, len]`, or that Fuel's attention ops give its role. */
export function extentsNamedBy({ role, written }: PortInput, words: Set<string>): string[] {
  const listed = /\b(?:flat|flattened to|logical) \[(\w+(?:, *\w+)*)\]/.exec(written.shape_constraint ?? '')?.[1];
  if (listed) return listed.split(/, */);
  const attention = { q: ['b', 'hq', 'sq', 'd'], k: ['b', 'hkv', 'sk', 'd'] };
  const names = (role === 'q' || role === 'k') && written.rank === '4' ? attention[role] : [];
  return attention.q.every((name) => words.has(name)) ? names : [];
}

export function constraintsOf({ written }: PortInput): string[] {
  return (written.shape_constraint ?? '').split(';').map((piece) => piece.trim());
}

/** An input before an output of the same name. */
export function operandFor({ inputs, outputs }: PortSignature, role: string | undefined): PortOperand | undefined {
  return [...inputs, ...outputs].find((operand) => operand.role === role);
}

/** Pairs of operands that have one shape or, where `rankOnly`, one rank. */
export function twinsOf(signature: PortSignature): { a: PortOperand; b: PortOperand; rankOnly: boolean }[] {
  const pair = (a: PortOperand, b: PortOperand | undefined, rankOnly = false): ReturnType<typeof twinsOf> =>
    b ? [{ a, b, rankOnly }] : [];
  const { inputs, outputs } = signature;
  return [
    ...outputs.flatMap((output) => {
      if (output.host) return pair(output, output.host);
      const { name, args } = parseRule(output.shapeRule);
      const sources = args.map((role) => inputs.find((input) => input.role === role));
      if (name === 'same_as' || name === 'broadcast' || (name === 'from_params' && args.length === 1 && sources[0]))
        return sources.flatMap((source) => pair(output, source));
      return name === 'matmul' ? pair(output, sources[0], true) : [];
    }),
    ...inputs.flatMap((input) =>
      constraintsOf(input).flatMap((piece) => {
        const [, rule, role] = /^(same_as|broadcast_to|same_rank)=(\w+)$/.exec(piece) ?? [];
        return pair(input, operandFor(signature, role), rule === 'same_rank');
      }),
    ),
  ];
}

/** The extents of `from_params(batch, m, n)`. A lone name is that of a whole shape. */
export function listedExtents(shapeRule: string): string[] {
  const { name, args } = parseRule(shapeRule);
  return name === 'from_params' && args.length > 1 && args.every((arg) => /^\w+$/.test(arg)) ? args : [];
}

export function reduces(shapeRule: string): boolean {
  return /^reduced?\(/.test(shapeRule);
}

/** `text` is all that may mention an operand's axes; `words` are the names in the params and the cost. */
export function ranksOf(signature: PortSignature, text: string, words: Set<string>): Map<PortOperand, number> {
  const { inputs, outputs } = signature;
  const ranks = new Map<PortOperand, number>([...inputs, ...outputs].map((operand) => [operand, 1]));
  const most = new Map<PortOperand, number>();
  const atLeast = (operand: PortOperand | undefined, rank: number): void => {
    if (operand) ranks.set(operand, Math.min(Math.max(ranks.get(operand)!, rank), most.get(operand) ?? LIMITS.rank));
  };
  const reaching = (index: string): number => (Number(index) < 0 ? -Number(index) : Number(index) + 1);

  for (const input of inputs) {
    const written = /\brank=(\d+)/.exec(input.written.shape_constraint ?? '')?.[1] ?? input.written.rank ?? '';
    const [, least, range, top] = /^(\d+)(\.\.=?(\d+)?)?$/.exec(written.trim()) ?? [];
    if (least && (top || !range)) most.set(input, Math.min(Number(top ?? least), LIMITS.rank));
    atLeast(input, Math.max(Number(least ?? 0), extentsNamedBy(input, words).length));
    for (const [, index] of (input.written.shape_constraint ?? '').matchAll(/(?<![.\w])dim\[(-?\d+)\]/g))
      atLeast(input, reaching(index!));
  }
  for (const [, role, index] of text.matchAll(/\b(\w+)\.dim\[(-?\d+)\]/g))
    atLeast(operandFor(signature, role), reaching(index!));
  atLeast(inputs[0], conventionIn(words).length);
  for (const { shapeRule } of outputs) {
    const { name, args } = parseRule(shapeRule);
    if (name === 'matmul') for (const role of args) atLeast(operandFor(signature, role), words.has('batch') ? 3 : 2);
    if (reduces(shapeRule)) atLeast(inputs[0], 2);
  }

  const twins = twinsOf(signature);
  for (const output of outputs.filter((output) => !twins.some(({ a }) => a === output))) {
    const first = ranks.get(inputs[0]!)!;
    atLeast(output, listedExtents(output.shapeRule).length || first - Number(reduces(output.shapeRule)));
  }
  // A rank spreads one link of a chain in each iteration.
  for (let iteration = 0; iteration < ranks.size; iteration++)
    for (const { a, b } of twins) {
      atLeast(a, ranks.get(b)!);
      atLeast(b, ranks.get(a)!);
    }
  return ranks;
}
