// What a case says an operand holds.
import { replacement } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { isArchive, isImagePath } from '../../base/project.ts';
import { PACKED_PIXELS } from '../../tensor/image.ts';
import { listed } from '../../base/suggest.ts';
import { evaluate, parseExpr, spanOfTerm, type Expr } from '../expr.ts';
import type { Field } from '../field.ts';
import type { Data, GivenData, Placement, WrittenClamp } from '../kernel.ts';
import { checkItem } from '../read.ts';
import { readExprs } from './names.ts';
import { fileRef, splitEntry } from './parts.ts';

const GIVEN = ['values', 'file'] as const;
export const SOURCES = [...GIVEN, 'uniform', 'normal', 'constant', 'iota'] as const;

/** As JavaScript and NumPy print them. YAML's own `.nan` and `.inf` are numbers already. */
const NOT_FINITE = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['infinity', Infinity],
  ['-infinity', -Infinity],
]);

export function numberAt({ value }: { value: unknown }): number | undefined {
  if (typeof value === 'string') return NOT_FINITE.get(value.toLowerCase());
  return typeof value === 'number' ? value : undefined;
}

function sourceOf<Kind extends string>(field: Field, kinds: readonly Kind[]): Kind | undefined {
  const written = kinds.filter((kind) => field.at(kind).node);
  if (written.length > 1) field.error('binding', `Give ${field.label} only one of ${listed(written)}.`);
  return written[0];
}

/** A range leaves out its upper end, so for integers `[0, 1]` is all zeros, on which most wrong kernels pass. */
export function checkIntegerRange(at: Field, range: [Expr, Expr], dtypes: string[]): void {
  const dtype = dtypes.find((one) => /^[IU]\d/.test(one));
  // An end that has a name in it varies with the case.
  const ends = capture(() => range.map((end) => evaluate(end, new Map())));
  if (!dtype || !ends.ok) return;
  const [lo, hi] = ends.value as [number, number];
  if (!(lo > -1 && lo <= 0 && hi > 0 && hi <= 1)) return;
  const holds = `The upper end is left out, so in ${dtype} \`[${range[0].text}, ${range[1].text}]\` holds only 0.`;
  const advice = "Write `[0, 2]` for 0 and 1, or give a case's input `constant: 0` for zeros.";
  at.error('binding', `${holds} ${advice}`, at.span, lo === 0 ? replacement(range[1].span, '2') : undefined);
}

/** Undefined leaves the input its default data. */
export function readInput(field: Field, scope: Set<string>, dtypes: string[]): Data | undefined {
  const kind = sourceOf(field, SOURCES);
  if (kind === undefined) return undefined;
  const at = field.at(kind);
  if (kind === 'values' || kind === 'file') return readGiven(kind, at);
  const { span } = at;
  const [first, second] = readExprs(at, scope);
  if (kind === 'constant') return first && { kind, value: first, span };
  if (kind === 'iota') return first && { kind, start: first, span };
  if (!first || !second) return undefined;
  if (kind === 'uniform') checkIntegerRange(at, [first, second], dtypes);
  return kind === 'uniform' ? { kind, lo: first, hi: second, span } : { kind, mean: first, sd: second, span };
}

/** Undefined leaves the input dense. */
export function readPlacement(field: Field, rank: number, scope: Set<string>): Placement | undefined {
  const [strides, offset] = [field.at('strides'), field.at('offset')];
  if (!strides.node && !offset.node) return undefined;
  const { length } = strides.items();
  if (strides.node && length !== rank)
    strides.error('binding', `\`strides\` needs one for each axis of ${field.label}: ${rank}, not ${length}.`);
  return {
    strides: strides.node ? readExprs(strides, scope) : null,
    offset: readExprs(offset, scope)[0] ?? null,
    span: (strides.node ? strides : offset).span,
  };
}

export function readOutput(field: Field): GivenData | undefined {
  const kind = sourceOf(field, GIVEN);
  if (!kind && field.at('members').node) return undefined;
  return kind
    ? readGiven(kind, field.at(kind))
    : field.error('binding', `Give ${field.label} its \`values\` or a \`file\`.`);
}

function readGiven(kind: GivenData['kind'], at: Field): GivenData | undefined {
  const { span } = at;
  if (kind === 'file') {
    const [path, tensor] = splitEntry(at.text!);
    const file = fileRef(path, 'data', at);
    if (file && tensor !== undefined && isImagePath(path)) {
      if (tensor !== PACKED_PIXELS)
        return at.error(
          'binding',
          `Write \`${path}\` alone, or \`${path}::${PACKED_PIXELS}\` for a word for each pixel.`,
        );
    } else if (file && tensor !== undefined && !isArchive(path))
      return at.error('binding', `Only a .npz or .safetensors file has named tensors. Write \`${path}\` alone.`);
    return file && { kind, file, ...(tensor !== undefined && { tensor }), span };
  }
  const values: number[] = [];
  const collect = (field: Field): boolean => {
    if (field.isList) return field.items().every(collect);
    if (field !== at) checkItem(field);
    const value = numberAt(field);
    if (value === undefined) field.error('binding', '`values` must hold numbers only.');
    else values.push(value);
    return value !== undefined;
  };
  return collect(at) ? { kind, values, span } : undefined;
}

const PLAIN = ['to_edge', 'repeat', 'mirror', 'undefined'] as const;

/** The names in its value are left for the caller to check. */
export function readClamp(at: Field): WrittenClamp {
  const text = at.text ?? '';
  const mode = PLAIN.find((one) => one === text) ?? 'constant';
  const [, head, inner] = /^(constant\s*\(\s*)(\S.*)\)$/s.exec(text) ?? [];
  if (!head || !inner) {
    if (mode === 'constant' && at.node)
      at.unknown('binding', `\`${text}\` is not a value of \`clamp\`.`, text, ['constant(v)', ...PLAIN]);
    return { mode, value: null };
  }
  const span = spanOfTerm({ text, span: at.span }, { start: head.length, end: text.length - 1 });
  // The grammar has no infinity, which is just what a maximum wants beyond the edge.
  const value = numberAt({ value: inner.trim().replace('.', '') });
  if (value === undefined) return { mode, value: at.attempt(() => parseExpr(inner, span)) ?? null };
  return { mode, value: { text: inner, span, tree: { kind: 'number', value, start: 0, end: inner.length } } };
}
