import { spanOfTerm, parseExpr } from '../expr.ts';
import type { Field } from '../field.ts';
import type { WrittenClamp } from '../kernel.ts';
import { numberAt } from './data.ts';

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
