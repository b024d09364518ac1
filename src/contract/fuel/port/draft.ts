// All that a port's files say: its operands and shapes, the cost and conditions that still mean something, and a case.
import type { WrittenSection } from '../../schema.ts';
import { amountOf } from '../registry/formula.ts';
import { constraintsOf, operandFor } from './ranks.ts';
import { draftShapes, type Shapes } from './shapes.ts';
import { Namer, portSignatureOf, type PortOperand, type PortSignature } from './signature.ts';

export interface PortDraft extends Pick<PortSignature, 'inputs' | 'outputs'> {
  shapes: Shapes['of'];
  /** With their values in the case. */
  dims: Map<string, number>;
  params: { name: string; kind: string; value: string }[];
  cost: [key: string, formula: string][];
  where: string[];
  /** What the author should know was changed or guessed. */
  notes: string[];
}

/** Unequal, so that a kernel which mixes up two axes is caught, and small, so that rank 8 is still quick. */
const EXTENTS = [5, 3, 7, 2, 4, 6];
const LONE_EXTENT = 1001;
const LARGEST_DIVISOR = 256;

/** Fuel's contracts have other names for the output's element count, which is `n` unless a dim is. */
function builtIn(word: string, { dims }: Shapes): string | undefined {
  if (word === 'dtype_bytes' || word === 'dtype_size') return 'dtype_bytes';
  return ['n', 'n_out', 'out_elem'].includes(word) && !dims.has('n') ? 'n' : undefined;
}

/** A formula in the port's names; undefined if it uses one that no shape has. `own` is whose `dim[0]` is meant. */
function translate(text: string, signature: PortSignature, shapes: Shapes, own?: PortOperand): string | undefined {
  let whole = true;
  const words = /(?:\b(\w+)\.)?\bdim\[(-?\d+)\]|[A-Za-z_][\w.]*/g;
  const translated = text.replace(words, (word, role: string | undefined, index: string | undefined) => {
    const operand = role === undefined ? own : operandFor(signature, role);
    const name =
      index === undefined
        ? (shapes.dims.get(word) ?? builtIn(word, shapes))
        : shapes.of.get(operand!)?.at(Number(index));
    whole &&= name !== undefined;
    return name ?? word;
  });
  return whole ? translated.replace(/\s+/g, ' ').trim() : undefined;
}

function paramValue(name: string, kind: string): string {
  if (kind === 'bool') return 'false';
  if (kind === 'f32') return /eps/.test(name) ? '0.00001' : '1';
  return /^(dim|axis|start)$|pad|offset/.test(name) ? '0' : '1';
}

/** The `divisible` constraints as conditions, with `dims` raised to meet them. */
function conditionsOf(signature: PortSignature, shapes: Shapes, dims: Map<string, number>): string[] {
  const pairs = signature.inputs.flatMap((input) =>
    constraintsOf(input).flatMap((piece) => {
      const sides = /^divisible\(([^,]+),([^,]+)\)$/.exec(piece)?.slice(1) ?? [];
      const [dim = '', by = ''] = sides.map((side) => translate(side, signature, shapes, input));
      return dims.has(dim) && /^\w+$/.test(by) ? [[dim, by] as const] : [];
    }),
  );
  for (const [dim, by] of pairs) {
    const divisor = amountOf(by, dims).value;
    if (divisor && divisor <= LARGEST_DIVISOR && dims.get(dim)! % divisor !== 0) dims.set(dim, 2 * divisor);
  }
  const conditions = pairs.map(([dim, by]) => `${dim} % ${by} == 0`);
  return [...new Set(conditions)].filter((condition) => amountOf(condition, dims).value === 1);
}

export function draftOf(section: WrittenSection): PortDraft {
  const notes: string[] = [];
  const namer = new Namer();
  const signature = portSignatureOf(section, namer, notes);
  const formulas = (['flops', 'bytes_moved'] as const).flatMap((key) => {
    const text = section.cost?.[key]?.trim();
    return text ? [[key, text] as const] : [];
  });
  const shapes = draftShapes(signature, formulas.map(([, text]) => text).join(' '), namer, notes);

  const names = [...new Set([...shapes.of.values()].flat())].filter((extent) => !/^\d/.test(extent));
  const lone = names.length === 1 && [...shapes.of.values()].every((shape) => shape.length < 2);
  const dims = new Map(names.map((dim, i) => [dim, lone ? LONE_EXTENT : EXTENTS[i % EXTENTS.length]!]));
  const where = conditionsOf(signature, shapes, dims);

  // Assay gives `n` itself.
  const params = signature.params
    .filter(({ role }) => role !== 'n' && !shapes.dims.has(role))
    .map(({ role, kind }) => ({ name: namer.take(role), kind, value: paramValue(role, kind) }));

  // A formula over a param that nothing ties to the shapes would give rates that mislead.
  const scope = new Map([['n', 1], ['dtype_bytes', 4], ...dims]);
  const cost = formulas.flatMap(([key, text]): PortDraft['cost'] => {
    const formula = translate(text, signature, shapes);
    if (formula && amountOf(formula, scope).value !== null) return [[key, formula]];
    notes.push(
      `\`${key}\` is left out, as the shapes do not give it a value. It was \`${text.replace(/[\s`]+/g, ' ')}\`.`,
    );
    return [];
  });
  return { inputs: signature.inputs, outputs: signature.outputs, shapes: shapes.of, dims, params, cost, where, notes };
}
