// A cost formula's value. Where it has none, the answer says what is missing; it is never taken for zero.
import { startOf } from '../../../base/diagnostic.ts';
import { capture } from '../../../base/outcome.ts';
import { parseTerm, type Term } from '../../expr-parser.ts';
import { evaluate, EXPR_FUNCTIONS } from '../../expr.ts';

export type FormulaScope = ReadonlyMap<string, number>;

export interface Amount {
  /** Null is unknown. */
  value: number | null;
  /** The names, as the formula spells them, that have no value. */
  lacks: string[];
  /** Why it is unknown, where more names would not help. */
  problem: string | null;
}

const NOWHERE = startOf('');

export function known(value: number): Amount {
  return { value, lacks: [], problem: null };
}

export function unknown(problem: string): Amount {
  return { value: null, lacks: [], problem };
}

/** Unknown if any part is. */
export function combine(parts: Amount[], join: (...values: number[]) => number): Amount {
  const values = parts.flatMap(({ value }) => value ?? []);
  if (values.length === parts.length) return known(join(...values));
  const lacks = [...new Set(parts.flatMap((part) => part.lacks))];
  return { value: null, lacks, problem: parts.find((part) => part.problem)?.problem ?? null };
}

/** A name is looked up without its spaces, so that `prod(a, b)` and `prod(a,b)` are one. */
export function spelt(name: string): string {
  return name.replace(/\s+/g, '');
}

export function amountOf(text: string, scope: FormulaScope): Amount {
  const lacks = new Set<string>();

  function lookUp(term: Term, name: string): Term {
    if (!scope.has(name)) lacks.add(name);
    return { kind: 'number', value: scope.get(name) ?? 1, start: term.start, end: term.end };
  }

  /** Puts numbers in place of names. As in Fuel, an index or a call of no known function is a name too. */
  function bound(term: Term): Term {
    const name = spelt(text.slice(term.start, term.end));
    switch (term.kind) {
      case 'number':
        return term;
      case 'name':
        return lookUp(term, term.name);
      case 'index':
        return lookUp(term, name);
      case 'call':
        return EXPR_FUNCTIONS.has(term.name) ? { ...term, args: term.args.map(bound) } : lookUp(term, name);
      case 'unary':
        return { ...term, operand: bound(term.operand) };
      case 'binary':
        return { ...term, left: bound(term.left), right: bound(term.right) };
    }
  }

  const outcome = capture(() => {
    const tree = bound(parseTerm(text, 'assay', 'cost', () => NOWHERE));
    return evaluate({ text, span: NOWHERE, tree }, scope);
  });
  if (lacks.size > 0) return { value: null, lacks: [...lacks], problem: null };
  if (!outcome.ok) return unknown(outcome.diagnostics[0]!.message.replace(/\.$/, ''));
  const { value } = outcome;
  return value >= 0 && Number.isFinite(value) ? known(value) : unknown(`\`${text}\` is ${value} here`);
}
