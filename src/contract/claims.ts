// What a section, or a variant in its place, says of its cost, precision and determinism.
import type { Code } from '../base/codes.ts';
import type { Dialect, Term } from './expr-parser.ts';
import { parseExpr, type Expr } from './expr.ts';
import type { Field } from './field.ts';
import type { WrittenSection } from './schema.ts';
import { COST_CLASSES, DETERMINISMS, PROVENANCES } from './vocabulary.ts';

export type Claims = Pick<WrittenSection, 'cost' | 'precision' | 'determinism'>;

export interface CostClaim {
  flops: Expr | null;
  bytesMoved: Expr | null;
}

/** Unknown is not zero: a planner must not take silence for speed. */
export type RecordCost = { kind: 'unknown' } | { kind: 'flops' | 'bytes_moved'; text: string; tree: Term };

/** Null is no bound. */
export interface PrecisionClaim {
  bitStable: boolean;
  maxUlp: number | null;
  maxRelative: number | null;
  maxAbsolute: number | null;
}

/** The expression written at `field`, or undefined once its mistake is reported. */
export function readExpr(field: Field, dialect: Dialect = 'assay', code: Code = 'binding'): Expr | undefined {
  const { text = '', span, value } = field;
  // YAML has more ways to write a number than the grammar has: `0x10`, `.inf`, `True`.
  if (typeof value === 'number' || typeof value === 'boolean')
    return { text, span, tree: { kind: 'number', value: Number(value), start: 0, end: text.length } };
  return field.attempt(() => parseExpr(text, span, dialect, code));
}

export function readCost(cost: Claims['cost'], at: Field, dialect: Dialect): CostClaim {
  if (!cost) return { flops: null, bytesMoved: null };
  const expression = (...path: string[]): Expr | null => {
    const field = at.at(...path);
    return (field.text?.trim() && readExpr(field, dialect, 'CostExprParse')) || null;
  };
  const parsed = { flops: expression('flops'), bytesMoved: expression('bytes_moved') };
  expression('overhead_ns');
  for (const kind of Object.keys(cost.memory ?? {})) expression('memory', kind);

  at.at('class').oneOf(COST_CLASSES, 'UnknownValue', 'warn');
  at.at('provenance').oneOf(PROVENANCES, 'CostProvenanceMissing');
  if (cost.provenance === undefined && dialect === 'fkc')
    at.error('CostProvenanceMissing', '`cost` needs a `provenance`: `declared` or `judge_measured`.');
  const stated = [cost.flops, cost.bytes_moved, cost.cost_fn].some((text) => text?.trim());
  if (cost.provenance === 'declared' && !stated && cost.class !== 'free')
    at.error(
      'PlaceholderCost',
      'A declared cost needs `flops`, `bytes_moved` or `cost_fn`, unless its class is `free`.',
    );
  return parsed;
}

export function lowerCost({ flops, bytesMoved }: CostClaim): RecordCost {
  const chosen = flops ?? bytesMoved;
  return chosen ? { kind: flops ? 'flops' : 'bytes_moved', text: chosen.text, tree: chosen.tree } : { kind: 'unknown' };
}

export function lowerPrecision(written: Claims['precision'] = {}): PrecisionClaim {
  const { max_ulp, max_relative, max_absolute, audited, bit_stable_on_same_hardware = false } = written;
  const bounded = (max_ulp ?? max_relative ?? max_absolute) !== undefined;
  return {
    // With no bound, an unaudited claim counts for nothing.
    bitStable: bit_stable_on_same_hardware && (bounded || audited !== false),
    maxUlp: max_ulp === undefined ? null : Math.trunc(max_ulp),
    maxRelative: max_relative ?? null,
    maxAbsolute: max_absolute ?? null,
  };
}

export function isPlaceholder({ notes, ...claims }: NonNullable<Claims['precision']>): boolean {
  return !notes?.trim() && Object.keys(claims).length === 0;
}

/** `holder` is the section or the variant. The code is the one that Fuel gives. */
export function checkDeterminism({ determinism, precision }: Claims, holder: Field, dialect: Dialect): void {
  const at = holder.at('determinism');
  // Check tests this claim of a WebGpu section, and would pass over a misspelt one.
  at.oneOf(DETERMINISMS, 'UnknownValue', dialect === 'assay' ? 'error' : 'warn');
  if (determinism !== 'nondeterministic') return;
  if (precision?.bit_stable_on_same_hardware)
    at.error('QuantIncoherent', 'A `nondeterministic` kernel cannot claim `bit_stable_on_same_hardware`.');
  else if (dialect === 'fkc' && !precision?.audited)
    at.error('QuantIncoherent', 'A `nondeterministic` kernel needs `audited: true` in its `precision`.');
}
