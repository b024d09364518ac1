import type { Code } from '../base/codes.ts';
import type { Fix, Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { didYouMean, listed, respelling } from '../base/suggest.ts';
import { OPERATIONS } from '../runtime/formula.ts';
import { parseTerm, type Dialect, type Term, type TextRange } from './expr-parser.ts';

/** A contract expression, with its place in the file. A YAML number or boolean is one too. */
export interface Expr {
  text: string;
  span: Span;
  tree: Term;
}

type Call = Extract<Term, { kind: 'call' }>;

export const EXPR_FUNCTIONS = new Map<string, { least: number; most: number }>([
  ['ceil', { least: 1, most: 1 }],
  ['floor', { least: 1, most: 1 }],
  ['log2', { least: 1, most: 1 }],
  ['pow', { least: 2, most: 2 }],
  ['min', { least: 2, most: Infinity }],
  ['max', { least: 2, most: Infinity }],
]);

/** Where part of an expression is. Escapes or line breaks part the text from the file's: then it is all of it. */
export function spanOfTerm({ text, span }: Pick<Expr, 'text' | 'span'>, { start, end }: TextRange): Span {
  const verbatim = span.line === span.endLine && span.endColumn - span.column === text.length;
  return verbatim ? { ...span, column: span.column + start, endColumn: span.column + end } : span;
}

/** Corrects a name in an expression that is nearly one of `known`. */
export function respellingIn(
  expr: Expr,
  { name, start }: TextRange & { name: string },
  known: Iterable<string>,
): Fix | undefined {
  const span = spanOfTerm(expr, { start, end: start + name.length });
  return span === expr.span ? undefined : respelling(name, known, span);
}

/** Parses `text`, which lies at `span`, quotes aside. Fails on a mistake with `code`. */
export function parseExpr(text: string, span: Span, dialect: Dialect = 'assay', code: Code = 'binding'): Expr {
  const expr = { text, span, tree: parseTerm(text, dialect, code, (at) => spanOfTerm({ text, span }, at)) };
  // To FKC a call is only a name with an odd spelling.
  if (dialect === 'assay') for (const term of termsOf(expr.tree)) if (term.kind === 'call') callee(expr, term, code);
  return expr;
}

function callee(expr: Expr, call: Call, code: Code): (...args: number[]) => number {
  const { name, args } = call;
  const known = EXPR_FUNCTIONS.get(name);
  const reject = (message: string, fix?: Fix): never => fail(code, message, spanOfTerm(expr, call), fix);
  if (!known)
    return reject(
      `There is no function \`${name}\`.${didYouMean(name, EXPR_FUNCTIONS.keys())} The functions are ${listed(EXPR_FUNCTIONS.keys())}.`,
      respellingIn(expr, call, EXPR_FUNCTIONS.keys()),
    );
  if (args.length < known.least || args.length > known.most) {
    const count = known.most === 1 ? 'one argument' : known.most === 2 ? 'two arguments' : 'two or more arguments';
    reject(`\`${name}\` takes ${count}, not ${args.length}.`);
  }
  return (...values) => Number(OPERATIONS[name]!(...values));
}

/** Every term of a tree, in the order written. */
export function termsOf(term: Term, found: Term[] = []): Term[] {
  found.push(term);
  if (term.kind === 'call') for (const arg of term.args) termsOf(arg, found);
  else if (term.kind === 'index') termsOf(term.index, termsOf(term.base, found));
  else if (term.kind === 'unary') termsOf(term.operand, found);
  else if (term.kind === 'binary') termsOf(term.right, termsOf(term.left, found));
  return found;
}

/** The names that it uses, each once, in the order written. `x.dim[0]` gives `x.dim`; a function is not a name. */
export function namesOf(expr: Expr): string[] {
  return [...new Set(termsOf(expr.tree).flatMap((term) => (term.kind === 'name' ? [term.name] : [])))];
}

/** The name, if the expression is only a name. */
export function bareName({ tree }: Expr): string | undefined {
  return tree.kind === 'name' ? tree.name : undefined;
}

export function unboundMessage(name: string, known: string[]): string {
  // An operand's extents and strides would drown the dims, unless one of them is what was meant.
  const owner = `${name.split('.')[0]}.`;
  const shown = known.filter((other) => !other.includes('.') || other.startsWith(owner));
  return `\`${name}\` has no value here.${didYouMean(name, known)} The names in scope are ${listed(shown)}.`;
}

/** In real numbers, with booleans as 0 and 1. `&&` and `||` stop early, so one side can guard the other's divisor. */
export function evaluate(expr: Expr, scope: ReadonlyMap<string, number>): number {
  const reject = (message: string, at: TextRange): never => fail('binding', message, spanOfTerm(expr, at));
  const source = ({ start, end }: TextRange): string => expr.text.slice(start, end);

  function spelling(term: Term): string {
    return term.kind === 'index' ? `${spelling(term.base)}[${valueOf(term.index)}]` : source(term);
  }

  function valueOf(term: Term): number {
    switch (term.kind) {
      case 'number':
        return term.value;
      case 'name':
      case 'index': {
        const name = spelling(term);
        return scope.get(name) ?? reject(unboundMessage(name, [...scope.keys()]), term);
      }
      case 'call':
        return real(callee(expr, term, 'binding')(...term.args.map(valueOf)), term);
      case 'unary':
        return term.op === '-' ? -valueOf(term.operand) : Number(valueOf(term.operand) === 0);
      case 'binary': {
        const left = valueOf(term.left);
        if (term.op === '&&' && left === 0) return 0;
        if (term.op === '||' && left !== 0) return 1;
        const right = valueOf(term.right);
        if (right === 0 && (term.op === '/' || term.op === '%')) reject(`\`${source(term)}\` divides by zero.`, term);
        return real(Number(OPERATIONS[term.op]!(left, right)), term);
      }
    }
  }

  function real(value: number, term: Term): number {
    return Number.isNaN(value) ? reject(`\`${source(term)}\` is not a real number here.`, term) : value;
  }

  return valueOf(expr.tree);
}
