// Expands macros by the rules of C (ISO 9899, 6.10.3). A macro's replacement goes on a stack in front of the rest of the
// input, and is read again from there. The macro is off until its replacement has been read past, and a name that is met
// while its macro is off is *painted*, so that it stays as it is for good. That is why every expansion ends.
import { counted, formatNumber } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { LIMITS } from './limits.ts';
import type { Macro } from './macro.ts';
import { kindOfToken, spanning, type PpToken } from './scanner.ts';

/** The macros of one shader, and the work that they have taken. */
export class Macros extends Map<string, Macro> {
  readonly off = new Set<Macro>();
  private work = 0;

  charge({ text }: PpToken, at: Span): void {
    this.work += 1 + (text.length >> 4);
    if (this.work <= LIMITS.expansion) return;
    fail('compile', `By here, the macros have expanded to over ${formatNumber(LIMITS.expansion)} tokens.`, at);
  }
}

interface Replacement {
  tokens: PpToken[];
  at: number;
  macro?: Macro;
}

type Use = Pick<PpToken, 'span' | 'macro'>;

/** Spelled out, since a spread here takes most of the time. */
function written({ kind, text, spaced }: PpToken, { span, macro }: Use): PpToken {
  return { kind, text, span, spaced, macro };
}

function paste(left: PpToken, right: PpToken, use: Use): PpToken {
  const text = left.text + right.text;
  if (text.length > LIMITS.tokenLength)
    fail('compile', `\`##\` makes a token of over ${formatNumber(LIMITS.tokenLength)} characters here.`, use.span);
  const kind = kindOfToken(text);
  if (kind) return { kind, text, spaced: left.spaced, ...use };
  const joins = `In \`${use.macro!.name}\`, \`##\` joins \`${left.text}\` and \`${right.text}\``;
  return fail('compile', `${joins}, which make no single token. Leave the \`##\` out.`, use.span);
}

export class Expander {
  private readonly stack: Replacement[] = [];

  /** `source` gives the tokens one by one, and then undefined. */
  constructor(
    private readonly macros: Macros,
    private readonly source: () => PpToken | undefined,
    private readonly depth = 0,
  ) {}

  static over(macros: Macros, tokens: PpToken[], depth = 0): Expander {
    let at = 0;
    return new Expander(macros, () => tokens[at++], depth);
  }

  all(): PpToken[] {
    const tokens: PpToken[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  next(): PpToken | undefined {
    for (;;) {
      const token = this.unexpanded();
      const macro = token?.kind === 'name' && !token.painted && this.macros.get(token.text);
      if (!macro) return token;
      if (macro.params && !this.takeOpening()) return token;
      const [args, last] = macro.params ? this.argumentsOf(macro, token) : [[], token];
      const reaches = !token.macro && last.span.file === token.span.file && last.span.endLine >= token.span.line;
      const tokens = this.replace(macro, args, reaches ? spanning(token.span, last.span) : token.span);
      this.stack.push({ tokens, at: 0, macro });
      this.macros.off.add(macro);
    }
  }

  /** The next token as it is, which is how `defined` takes its name. */
  unexpanded(): PpToken | undefined {
    const { stack, macros } = this;
    let top = stack.at(-1);
    for (; top && top.at === top.tokens.length; top = stack.at(-1)) {
      if (top.macro) macros.off.delete(top.macro);
      stack.pop();
    }
    const token = top ? top.tokens[top.at++] : this.source();
    const macro = token?.kind === 'name' && macros.get(token.text);
    return macro && macros.off.has(macro) ? { ...token, painted: true } : token;
  }

  private takeOpening(): boolean {
    const token = this.unexpanded();
    if (token && token.text !== '(') this.stack.push({ tokens: [token], at: 0 });
    return token?.text === '(';
  }

  /** With the closing bracket. */
  private argumentsOf({ name, params, variadic }: Macro, { span }: PpToken): [PpToken[][], PpToken] {
    const wanted = params!.size;
    const args: PpToken[][] = [[]];
    let token = this.unexpanded();
    for (let open = 0; token && (token.text !== ')' || open > 0); token = this.unexpanded()) {
      this.macros.charge(token, span);
      open += Number(token.text === '(') - Number(token.text === ')');
      if (token.text === ',' && open === 0 && !(variadic && args.length === wanted)) args.push([]);
      else args.at(-1)!.push(token);
    }
    if (!token) fail('compile', `The arguments of the macro \`${name}\` have no closing \`)\`.`, span);
    if (variadic && args.length === wanted - 1) args.push([]);
    const given = wanted === 0 && args.length === 1 && args[0]!.length === 0 ? 0 : args.length;
    if (given === wanted) return [args, token];
    const inTemplate = given > wanted && args.some((arg) => arg.some(({ text }) => text === '<'));
    const hint = inTemplate ? ' A comma between `<` and `>` separates arguments too, so use an `alias`.' : '';
    return fail(
      'compile',
      `The macro \`${name}\` takes ${counted(wanted, 'argument')}, and gets ${given}.${hint}`,
      span,
    );
  }

  private replace({ name, span: at, params, body }: Macro, args: PpToken[][], span: Span): PpToken[] {
    const use = { span, macro: { name, at } };
    const expanded: PpToken[][] = [];
    const tokens: PpToken[] = [];
    // An empty argument beside `##` leaves the other side as it is.
    let hasLeft = false;
    for (const [i, token] of body.entries()) {
      this.macros.charge(token, span);
      if (token.text === '##') continue;
      const joins = body[i - 1]?.text === '##';
      const param = params?.get(token.text) ?? -1;
      const arg = param < 0 ? undefined : args[param];
      const isPlain = arg && !joins && body[i + 1]?.text !== '##';
      const parts = isPlain ? (expanded[param] ??= this.expandArgument(arg, span)) : (arg ?? [written(token, use)]);
      for (const [place, part] of parts.entries()) {
        if (arg) this.macros.charge(part, span);
        tokens.push(place === 0 && joins && hasLeft ? paste(tokens.pop()!, part, use) : part);
      }
      hasLeft = parts.length > 0 || (joins && hasLeft);
    }
    return tokens;
  }

  private expandArgument(tokens: PpToken[], at: Span): PpToken[] {
    if (this.depth === LIMITS.nesting)
      fail('compile', `Macros may nest at most ${LIMITS.nesting} deep in one another's arguments.`, at);
    return Expander.over(this.macros, tokens, this.depth + 1).all();
  }
}
