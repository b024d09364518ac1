// The names of a section, and the expressions that use them.
import type { Span } from '../../base/diagnostic.ts';
import { readExpr } from '../claims.ts';
import { respellingIn, spanOfTerm, termsOf, unboundMessage, type Expr } from '../expr.ts';
import type { Field } from '../field.ts';
import type { WrittenName } from '../steps.ts';

/** What each name is, as a message says it: "an input", "a dim". */
export type Names = Map<string, string>;

export const DIM = 'a dim';
export const PARAM = 'a param';
export const AN_INPUT = 'an input';
export const AN_OUTPUT = 'an output';
export const SCRATCH = 'a scratch buffer';

const BUFFERS = [AN_INPUT, AN_OUTPUT, SCRATCH];

export const writtenName = ({ text, span }: Field): WrittenName => ({ name: text?.trim() ?? '', span });

export function buffersIn(names: Names): string[] {
  return [...names].flatMap(([name, what]) => (BUFFERS.includes(what) ? name : []));
}

/** Adds a name, unless it is taken or WGSL could not spell it. */
export function declare(names: Names, name: string, what: string, field: Field, at: Span = field.span): void {
  const taken = names.get(name);
  if (taken) {
    const clash = taken === what ? `is already ${what}` : `cannot be both ${taken} and ${what}`;
    field.error('binding', `\`${name}\` ${clash}. Rename one of them.`, at);
  } else if (!/^(?!__|_$)[\p{XIDS}_]\p{XIDC}*$/u.test(name)) {
    const rule = 'use letters, digits and `_`, and start with neither a digit nor `__`';
    field.error('binding', `\`${name}\` cannot be the name of ${what}: ${rule}.`, at);
  } else names.set(name, what);
}

/** The names that have a value in an expression. An indexed one, such as `x.dim`, is listed without its index. */
export function exprScopeOf(names: Names): Set<string> {
  const scope = new Set<string>();
  for (const [name, what] of names) {
    if (!BUFFERS.includes(what)) scope.add(name);
    else scope.add(`${name}.dim`).add(`${name}.stride`).add(`${name}.offset`);
  }
  return scope.add('n').add('dtype_bytes');
}

/** Reports the first name in `expr` that has no value. */
export function checkNames(expr: Expr, scope: Set<string>, field: Field, severity: 'error' | 'warn' = 'error'): void {
  for (const term of termsOf(expr.tree))
    if (term.kind === 'name' && !scope.has(term.name))
      return field[severity](
        'binding',
        unboundMessage(term.name, [...scope]),
        spanOfTerm(expr, term),
        respellingIn(expr, term, scope),
      );
}

/** The expressions listed at `field`, less any that do not parse. Without a `scope`, their names are not checked. */
export function readExprs(field: Field, scope?: Set<string>): Expr[] {
  return field.items().flatMap((item) => {
    const expr = readExpr(item);
    if (expr && scope) checkNames(expr, scope, item);
    return expr ?? [];
  });
}

/** Makes names distinct, as results are told apart by them: the second `a` is `a (2)`. */
export function distinguisher(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    let distinct = name;
    while (uses.has(distinct)) {
      uses.set(name, uses.get(name)! + 1);
      distinct = `${name} (${uses.get(name)})`;
    }
    uses.set(distinct, 1);
    return distinct;
  };
}
