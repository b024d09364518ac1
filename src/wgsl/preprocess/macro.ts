// Reads the definition of a macro.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { spell, type Directive, type PpToken } from './scanner.ts';

export interface Macro {
  name: string;
  /** Of its name, in the `#define` or the contract. */
  span: Span;
  /** Each with its place. Null for a macro that takes no arguments. */
  params: Map<string, number> | null;
  /** Its last parameter is `...`, and is listed as `__VA_ARGS__`. */
  variadic: boolean;
  body: PpToken[];
}

const REST = '__VA_ARGS__';

/** The name that `#define`, `#undef` or `#ifdef` is about. */
export function macroNameIn({ name, args: [first], span }: Directive): PpToken {
  if (first?.kind === 'name' && first.text !== 'defined') return first;
  return fail('compile', `\`#${name}\` needs the name of a macro.`, first?.span ?? span);
}

function paramsOf(tokens: PpToken[], at: Span): Map<string, number> {
  const written = tokens.length > 0 ? spell(tokens).split(',') : [];
  const params = written.map((one, i) => (one.trim() === '...' && i === written.length - 1 ? REST : one.trim()));
  const seen = new Map<string, number>();
  for (const param of params) {
    if (!/^[_\p{XIDS}]\p{XIDC}*$/u.test(param))
      fail('compile', "A macro's parameters are bare names, as in `(a, b)`, and the last may be `...`.", at);
    if (seen.has(param)) fail('compile', `There are two parameters called \`${param}\`.`, at);
    seen.set(param, seen.size);
  }
  return seen;
}

export function checkBody({ body, params }: Macro): void {
  const edge = [body[0], body.at(-1)].find((token) => token?.text === '##');
  if (edge) fail('compile', '`##` joins two tokens, so it cannot start or end a macro.', edge.span);
  const quoting = body.find((token, i) => token.text === '#' && params?.has(body[i + 1]?.text ?? ''));
  if (quoting) fail('compile', '`#` would make a string of this argument, and WGSL has no strings.', quoting.span);
}

export function readMacro(directive: Directive): Macro {
  const { text: name, span } = macroNameIn(directive);
  const { args } = directive;
  const hasParams = args[1]?.text === '(' && !args[1].spaced;
  const close = hasParams ? args.findIndex(({ text }) => text === ')') : 0;
  if (close < 0) fail('compile', `The parameters of \`${name}\` have no closing \`)\`.`, span);
  const params = hasParams ? paramsOf(args.slice(2, close), span) : null;
  const macro = { name, span, params, variadic: !!params?.has(REST), body: args.slice(close + 1) };
  checkBody(macro);
  return macro;
}

/** As a `#define` would write it, less that word. */
export function definitionOf({ name, params, body }: Macro): string {
  return `${name}${params ? `(${[...params.keys()].join(', ').replace(REST, '...')})` : ''} ${spell(body)}`.trimEnd();
}
