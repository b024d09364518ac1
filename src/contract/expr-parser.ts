// Precedence climbing over FKC's cost grammar. The `assay` dialect adds comparisons, logic and exponents to it.
import type { Code } from '../base/codes.ts';
import type { Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { LIMITS } from './limits.ts';

export type Dialect = 'fkc' | 'assay';

/** Loosest first. FKC has the last two levels alone. */
const LEVELS = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', '/', '%']] as const;
export type Operator = (typeof LEVELS)[number][number];
const LEVEL_OF = new Map<string, number>(LEVELS.flatMap((ops, level) => ops.map((op) => [op, level] as const)));
const ORDERING = 3;

/** Offsets into the expression's text. */
export interface TextRange {
  start: number;
  end: number;
}

export type Term = TextRange &
  (
    | { kind: 'number'; value: number }
    | { kind: 'name'; name: string }
    | { kind: 'call'; name: string; args: Term[] }
    | { kind: 'index'; base: Term; index: Term }
    | { kind: 'unary'; op: '-' | '!'; operand: Term }
    | { kind: 'binary'; op: Operator; left: Term; right: Term }
  );

interface Token extends TextRange {
  kind: 'number' | 'name' | 'sign' | 'stray' | 'end';
  text: string;
}

// Groups: a number, a name, a sign, anything else. Assay's names are WGSL's, in any script.
const TOKENS = {
  fkc: /(\d+(?:\.\d*)?)|([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)|([-+*/%()[\],])|\S/gu,
  assay:
    /((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)|([\p{XIDS}_]\p{XIDC}*(?:\.[\p{XIDS}_]\p{XIDC}*)*)|(&&|\|\||[=!<>]=|\*\*|<<|>>|[-+*/%()[\],<>!])|\S/gu,
};

const HINTS = new Map([
  ['=', 'Compare with `==`.'],
  ['^', 'Write a power as `pow(a, b)`.'],
  ['**', 'Write a power as `pow(a, b)`.'],
  ['<<', 'Write `a * pow(2, b)`.'],
  ['>>', 'Write `floor(a / pow(2, b))`.'],
  ['&', 'Write `&&`.'],
  ['and', 'Write `&&`.'],
  ['|', 'Write `||`.'],
  ['or', 'Write `||`.'],
]);

export function commaMessage(number: string): string {
  const advice =
    'Write digits with no separator and a fraction with a point, as in `1024` and `1.5`; a list goes in [ ].';
  return `\`${number}\` is a number with a comma in it. ${advice}`;
}

function tokenize(text: string, dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(TOKENS[dialect])) {
    const kind = match[1] ? 'number' : match[2] ? 'name' : match[3] ? 'sign' : 'stray';
    tokens.push({ kind, text: match[0], start: match.index, end: match.index + match[0].length });
  }
  tokens.push({ kind: 'end', text: '', start: text.length, end: text.length });
  return tokens;
}

/** The tree of `text`. A mistake fails with `code`, where `locate` puts it. */
export function parseTerm(text: string, dialect: Dialect, code: Code, locate: (extent: TextRange) => Span): Term {
  const reject = (message: string, at: TextRange): never => fail(code, message, locate(at));
  const whole = { start: 0, end: text.length };
  if (text.length > LIMITS.expressionLength)
    reject(`An expression may have at most ${LIMITS.expressionLength} characters.`, whole);

  // Among a call's arguments, `1,024` would be read as 1 and 24.
  const comma = text.includes('(') ? /(?<![\w.])\d+(,\d+)*?,0\d+/ : /(?<![\w.])\d+(,\d+)+/;
  const cut = dialect === 'assay' && comma.exec(text);
  if (cut) reject(commaMessage(cut[0]), { start: cut.index, end: cut.index + cut[0].length });

  const tokens = tokenize(text, dialect);
  let position = 0;
  let depth = 0;
  const peek = (): Token => tokens[position]!;
  const lastEnd = (): number => tokens[position - 1]!.end;

  function unexpected(wanted: string): never {
    const token = peek();
    if (token.kind === 'end') return reject(`\`${text.trim()}\` ends where ${wanted} should follow.`, whole);
    const hint = dialect === 'assay' && HINTS.get(token.text);
    return reject(`Expected ${wanted} but found \`${token.text}\`.${hint ? ` ${hint}` : ''}`, token);
  }

  function take(sign: string): boolean {
    if (peek().kind !== 'sign' || peek().text !== sign) return false;
    position++;
    return true;
  }

  function expect(sign: string): void {
    if (!take(sign)) unexpected(`\`${sign}\``);
  }

  function binary(least: number): Term {
    const { start } = peek();
    let left = unary();
    for (let previous = -1; ;) {
      const token = peek();
      const level = token.kind === 'sign' ? LEVEL_OF.get(token.text) : undefined;
      if (level === undefined || level < least) return left;
      // `1 < a < 5` would compare a boolean with 5, and always hold.
      if (level === ORDERING && previous === ORDERING) reject('Comparisons do not chain: join them with `&&`.', token);
      previous = level;
      position++;
      const right = binary(level + 1);
      left = { kind: 'binary', op: token.text as Operator, left, right, start, end: lastEnd() };
    }
  }

  function unary(): Term {
    if (++depth > LIMITS.expressionDepth)
      reject(`An expression may nest at most ${LIMITS.expressionDepth} deep.`, whole);
    const { start } = peek();
    const op = take('-') ? '-' : take('!') ? '!' : undefined;
    let term: Term = op ? { kind: 'unary', op, operand: unary(), start, end: lastEnd() } : atom();
    while (take('[')) {
      const index = binary(0);
      expect(']');
      term = { kind: 'index', base: term, index, start, end: lastEnd() };
    }
    depth--;
    return term;
  }

  function atom(): Term {
    if (take('(')) {
      const inner = binary(0);
      expect(')');
      return inner;
    }
    const { kind, text: word, start, end } = peek();
    if (kind !== 'number' && kind !== 'name') unexpected('a number, a name or `(`');
    position++;
    if (kind === 'number') return { kind, value: Number(word), start, end };
    if (dialect === 'assay' && (word === 'true' || word === 'false'))
      return { kind: 'number', value: Number(word === 'true'), start, end };
    if (!take('(')) return { kind: 'name', name: word, start, end };
    const args: Term[] = [];
    if (!take(')')) {
      do args.push(binary(0));
      while (take(','));
      expect(')');
    }
    return { kind: 'call', name: word, args, start, end: lastEnd() };
  }

  if (peek().kind === 'end') reject('The expression is empty.', whole);
  const tree = binary(0);
  if (peek().kind !== 'end') unexpected('an operator');
  return tree;
}
