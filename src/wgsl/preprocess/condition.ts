// Evaluates the condition of an `#if` as C does, in 64-bit integers. An operand with a `u` makes its operation unsigned.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { Expander, type Macros } from './expander.ts';
import { LIMITS } from './limits.ts';
import { spell, type Directive, type PpToken } from './scanner.ts';

/** What a condition can ask about a name. */
export interface Names {
  isDefined(name: PpToken): boolean;
  /** Of a name that is no macro. It is not asked for where `&&`, `||` or `?:` passes it over. */
  valueOf(name: PpToken): number;
  isDim?(name: string): boolean;
}

interface Integer {
  value: bigint;
  unsigned: boolean;
}

/** From the loosest to the tightest. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'];
const LEVEL_OF = new Map(LEVELS.flatMap((ops, level) => ops.split(' ').map((op) => [op, level] as const)));

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  '||': (a, b) => a !== 0n || b !== 0n,
  '&&': (a, b) => a !== 0n && b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

function integer(value: bigint | boolean, unsigned = false): Integer {
  if (typeof value === 'boolean') return { value: BigInt(value), unsigned: false };
  return { value: unsigned ? BigInt.asUintN(64, value) : BigInt.asIntN(64, value), unsigned };
}

function literal({ text, span }: PpToken): Integer {
  const [, digits, suffix] =
    /^(0x[\da-f]{1,16}|0b[01]{1,64}|0[0-7]{0,21}|[1-9]\d{0,18})(i|u?l{0,2})$/i.exec(text) ?? [];
  if (!digits) return fail('compile', `\`#if\` works on whole numbers of 64 bits, and \`${text}\` is not one.`, span);
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return integer(value, /u/i.test(suffix!) || value >= 2n ** 63n);
}

/** The condition with its macros expanded, and a number in place of each `defined`. */
function expand({ args }: Directive, macros: Macros, names: Names): PpToken[] {
  const expander = Expander.over(macros, args);
  const tokens: PpToken[] = [];
  for (let token = expander.next(); token; token = expander.next()) {
    if (token.text !== 'defined') {
      tokens.push(token);
      continue;
    }
    const first = expander.unexpanded();
    const name = first?.text === '(' ? expander.unexpanded() : first;
    if (name?.kind !== 'name' || (name !== first && expander.unexpanded()?.text !== ')'))
      fail('compile', '`defined` needs one name, as in `defined(NAME)`.', token.span);
    tokens.push({ ...token, kind: 'number', text: names.isDefined(name) ? '1' : '0' });
  }
  return tokens;
}

/** `live` is false in an operand whose value cannot count. */
class Evaluator {
  readonly numbers: number[] = [];
  private dimsRead = 0;
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tokens: PpToken[],
    private readonly names: Names,
    private readonly span: Span,
  ) {}

  run(): boolean {
    const { value } = this.choice(true);
    if (this.at < this.tokens.length) this.expected('an operator');
    return value !== 0n;
  }

  private take(text: string): boolean {
    return this.tokens[this.at]?.text === text && ++this.at > 0;
  }

  private expected(what: string): never {
    const token = this.tokens[this.at];
    const found = token ? `\`${token.text}\`` : 'the end of the line';
    const expanded = this.tokens.some(({ macro }) => macro)
      ? ` It expands to \`${spell(this.tokens.slice(0, 40))}\`.`
      : '';
    return fail(
      'compile',
      `Expected ${what} in this condition, but found ${found}.${expanded}`,
      token?.span ?? this.span,
    );
  }

  private nested(evaluate: () => Integer): Integer {
    if (++this.depth > LIMITS.nesting)
      fail('compile', `A condition may nest at most ${LIMITS.nesting} deep.`, this.span);
    const result = evaluate();
    this.depth--;
    return result;
  }

  private choice(live: boolean): Integer {
    const test = this.binary(0, live);
    if (!this.take('?')) return test;
    const holds = test.value !== 0n;
    const then = this.nested(() => this.choice(live && holds));
    if (!this.take(':')) this.expected('`:`');
    const otherwise = this.nested(() => this.choice(live && !holds));
    return integer((holds ? then : otherwise).value, then.unsigned || otherwise.unsigned);
  }

  private binary(least: number, live: boolean): Integer {
    const before = this.dimsRead;
    let left = this.unary(live);
    for (;;) {
      const op = this.tokens[this.at];
      const level = LEVEL_OF.get(op?.text ?? '') ?? -1;
      if (!op || level < least) return left;
      this.at++;
      const isSettled = op.text === (left.value === 0n ? '&&' : '||');
      const between = this.dimsRead;
      const right = this.nested(() => this.binary(level + 1, live && !isSettled));
      const [leftVaries, rightVaries] = [between > before, this.dimsRead > between];
      if (leftVaries !== rightVaries && level >= LEVEL_OF.get('&')!)
        this.numbers.push(Number((leftVaries ? right : left).value));
      left = live ? apply(op, left, right) : integer(0n, left.unsigned || right.unsigned);
    }
  }

  private unary(live: boolean): Integer {
    const token = this.tokens[this.at];
    if (!token || !(token.kind === 'name' || token.kind === 'number' || /^[-+!~(]$/.test(token.text)))
      this.expected('a number or a name');
    this.at++;
    if (token.kind === 'number') return literal(token);
    if (token.kind === 'name') return this.named(token, live);
    const { value, unsigned } = this.nested(() => (token.text === '(' ? this.choice(live) : this.unary(live)));
    if (token.text === '(' && !this.take(')')) this.expected('`)`');
    if (token.text === '!') return integer(value === 0n);
    return integer(token.text === '-' ? -value : token.text === '~' ? ~value : value, unsigned);
  }

  private named(name: PpToken, live: boolean): Integer {
    if (name.text === 'true' || name.text === 'false') return integer(name.text === 'true');
    if (this.take('(')) fail('compile', `\`${name.text}\` is no macro, and \`#if\` cannot call a function.`, name.span);
    if (live && this.names.isDim?.(name.text)) this.dimsRead++;
    return integer(BigInt(live ? this.names.valueOf(name) : 0));
  }
}

function apply({ text: op, span }: PpToken, left: Integer, right: Integer): Integer {
  const shifts = op === '<<' || op === '>>';
  if (shifts && (right.value < 0n || right.value > 63n))
    fail('compile', `This shifts by ${right.value}, and a shift is by 0 to 63.`, span);
  if ((op === '/' || op === '%') && right.value === 0n) fail('compile', 'This condition divides by zero.', span);
  const unsigned = left.unsigned || (right.unsigned && !shifts);
  return integer(OPERATIONS[op]!(integer(left.value, unsigned).value, integer(right.value, unsigned).value), unsigned);
}

/** `numbers` are what it compares a dim with, or divides one by: the sizes at which the shader may change its ways. */
export function evaluateCondition(
  directive: Directive,
  macros: Macros,
  names: Names,
): { holds: boolean; numbers: number[] } {
  const evaluator = new Evaluator(expand(directive, macros, names), names, directive.span);
  return { holds: evaluator.run(), numbers: evaluator.numbers };
}
