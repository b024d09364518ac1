// Bevy puts declarations in `@if(NAME) { ... }`, which the `wesl` package parses only inside a function. In a file that
// has such a block, the conditions at module scope are therefore worked out here, before the package sees it.
import type { Span } from '../../../base/diagnostic.ts';
import { fail } from '../../../base/outcome.ts';
import { evaluateCondition } from '../condition.ts';
import { Macros } from '../expander.ts';
import { LIMITS } from '../limits.ts';
import type { PpToken } from '../scanner.ts';

export const NO_CONDITION = 'A condition of WESL holds only names, `true`, `false`, `!`, `&&` and `||`.';

/** Tokens by their indices, both ends included. */
type Run = [first: number, last: number];

interface Cut {
  run: Run;
  /** Where the run is code that is left out: the last token of its condition. */
  after?: number;
}

/** For each opening bracket, its closing one. Undefined unless all of them are closed. */
function matchBrackets(tokens: PpToken[]): Map<number, number> | undefined {
  const closing = new Map<number, number>();
  const open: number[] = [];
  for (const [at, { text }] of tokens.entries()) {
    if (text === '(' || text === '{') open.push(at);
    else if (text === ')' || text === '}') closing.set(open.pop() ?? -1, at);
    if (open.length > LIMITS.nesting) return undefined;
  }
  return open.length === 0 && !closing.has(-1) ? closing : undefined;
}

/** What must go for the file to have no condition at module scope. Nothing, where it has no conditional block there. */
export function cutsAtModuleScope(tokens: PpToken[], test: (name: string, span: Span) => boolean): Cut[] {
  const closing = matchBrackets(tokens);
  if (!closing) return [];
  const cuts: Cut[] = [];
  let hasBlock = false;
  const textAt = (at: number): string => tokens[at]?.text ?? '';

  function holds([first, last]: Run): boolean {
    const args = tokens.slice(first + 2, last + 1);
    const stray = args.find(({ kind, text }) => kind !== 'name' && !/^([!()]|&&|\|\|)$/.test(text));
    if (stray) fail('compile', NO_CONDITION, stray.span);
    const names = { isDefined: () => false, valueOf: ({ text, span }: PpToken) => Number(test(text, span)) };
    return evaluateCondition({ kind: 'directive', name: 'if', args, span: tokens[first]!.span }, new Macros(), names)
      .holds;
  }

  function endOfItem(start: number, end: number): number {
    const last = /^(fn|struct|\{)$/.test(textAt(start)) ? '}' : ';';
    let at = closing!.get(start) ?? start;
    while (at < end - 1 && textAt(at) !== last) at = closing!.get(at + 1) ?? at + 1;
    return Math.min(at, end - 1);
  }

  function visit(from: number, end: number): void {
    let isOpen = false;
    for (let at = from; at < end; at++) {
      const start = at;
      let condition: Run | undefined;
      for (; textAt(at) === '@'; at++) {
        const attribute: Run = [at, textAt(at + 2) === '(' ? closing!.get(at + 2)! : at + 1];
        if (/^(if|elif|else)$/.test(textAt(at + 1))) condition = attribute;
        at = attribute[1];
      }
      const body = at;
      at = Math.max(start, endOfItem(body, end));
      if (!condition) continue;
      const keyword = textAt(condition[0] + 1);
      const mayHold: boolean = keyword === 'if' || isOpen;
      const active: boolean = mayHold && (keyword === 'else' || holds(condition));
      isOpen = mayHold && !active;
      hasBlock ||= textAt(body) === '{';
      if (!active) cuts.push({ run: [start, at], after: condition[1] });
      else if (textAt(body) !== '{') cuts.push({ run: condition });
      else {
        cuts.push({ run: [start, body] });
        visit(body + 1, at);
        cuts.push({ run: [at, at] });
      }
    }
  }

  visit(0, tokens.length);
  return hasBlock ? cuts : [];
}
