// Finds the declarations of a WGSL file, and where each is in scope, from its keywords and braces alone.
import { hide, NAME } from '../text.ts';

export interface Declaration {
  keyword: 'var' | 'let' | 'const' | 'override' | 'alias' | 'struct' | 'fn' | 'generic' | 'param' | 'member';
  name: string;
  /** The offset of its name. */
  at: number;
  /** On one line, without attributes before it or a body. */
  code: string;
  /** Offsets: where its own text starts and ends, a body included. */
  start: number;
  end: number;
  /** The offset of what follows its head or its initializer, past which a local is in scope. */
  from: number;
  /** What it is local to; undefined at module scope. */
  scope?: { end: number; owner?: Declaration };
  members: Declaration[];
  compute?: boolean;
}

interface Scope {
  end: number;
  /** It opened at a `fn`, `struct` or `for`, and the next `{` is its own. */
  header: boolean;
  owner?: Declaration;
}

const TOKEN = new RegExp(String.raw`${NAME}|\d[\w.]*|\S`, 'gu');
const IS_NAME = new RegExp(`^${NAME}$`, 'u');
const DECLARES = /^(var|let|const|override|alias|struct|fn)$/;
const ENDS = /^([;{}]|var|let|const|override|alias|struct|fn|if|for|while|loop|switch|return)$/;

/** Block comments nest. */
function withoutComments(source: string): string {
  let [code, depth] = ['', 0];
  const marks = /\/\*|\*\/|\/\//g;
  for (let mark; (mark = marks.exec(source));) {
    if (depth > 0) {
      depth += mark[0] === '/*' ? 1 : mark[0] === '*/' ? -1 : 0;
      if (mark[0] === '//') marks.lastIndex--;
      if (depth === 0) code += hide(source.slice(code.length, marks.lastIndex));
    } else if (mark[0] !== '*/') {
      code += source.slice(code.length, mark.index);
      if (mark[0] === '/*') depth = 1;
      else {
        marks.lastIndex = source.indexOf('\n', mark.index) + 1 || source.length;
        code += hide(source.slice(mark.index, marks.lastIndex));
      }
    }
  }
  return code + (depth > 0 ? hide(source.slice(code.length)) : source.slice(code.length));
}

export function scan(source: string): { code: string; declarations: Declaration[] } {
  const code = withoutComments(source);
  const tokens = [...code.matchAll(TOKEN)];
  const word = (i: number): string => tokens[i]?.[0] ?? ';';
  const declarations: Declaration[] = [];
  const scopes: Scope[] = [];
  let compute = false;

  const close = (end: number): void => {
    const scope = scopes.pop();
    if (scope) scope.end = end;
    if (scope?.owner) scope.owner.end = end;
  };
  const declare = (
    keyword: Declaration['keyword'],
    first: number,
    name: number,
    ends: (i: number) => boolean,
  ): Declaration => {
    let last = name;
    while (!ENDS.test(word(last + 1)) && !ends(last + 1)) last++;
    const [start, end] = [tokens[first]!.index, tokens[last]!.index + word(last).length];
    const text = code.slice(start, end).replace(/\s+/g, ' ');
    return {
      keyword,
      name: word(name),
      at: tokens[name]!.index,
      code: text,
      start,
      end,
      from: tokens[last + 1]?.index ?? code.length,
      scope: scopes.at(-1),
      members: [],
    };
  };

  tokens.forEach(({ 0: token, index }, i) => {
    const scope = scopes.at(-1);
    if (token === 'compute' && word(i - 1) === '@') compute = true;
    else if (token === 'for') scopes.push({ end: code.length, header: true });
    else if (token === '{' && scope?.header) scope.header = false;
    else if (token === '{') scopes.push({ end: code.length, header: false });
    else if (token === '}') close(index + 1);
    else if (DECLARES.test(token)) {
      const opens = token === 'fn' || token === 'struct';
      // Neither can be inside anything, so a missing brace does no harm past here.
      while (opens && scopes.length > 0) close(index - 1);
      let name = i + 1;
      if (word(name) === '<') while (!ENDS.test(word(name)) && word(name++) !== '>');
      const named = IS_NAME.test(word(name)) && !ENDS.test(word(name));
      const owner = named
        ? declare(token as Declaration['keyword'], i, name, (k) => !opens && word(k) === '@')
        : undefined;
      if (owner) declarations.push(Object.assign(owner, { compute: compute && token === 'fn' }));
      if (opens) scopes.push({ end: code.length, header: true, owner });
      // A generic parameter is in scope from its own name on.
      for (let k = name + 1; opens && named && word(k) === (k === name + 1 ? '<' : ','); k += 2)
        if (IS_NAME.test(word(k + 1))) declarations.push(declare('generic', k + 1, k + 1, () => true));
      compute = false;
    } else if (
      word(i + 1) === ':' &&
      IS_NAME.test(token) &&
      (scope?.owner?.keyword === 'struct' || (scope?.owner && scope.header))
    ) {
      let [depth, parens] = [0, 0];
      const ends = (k: number): boolean => {
        parens += Number(word(k) === '(') - Number(word(k) === ')');
        // In parentheses these compare or shift, as in `Level<(8 >> #0)>`.
        if (parens === 0) depth += Number(word(k) === '<') - Number(word(k) === '>');
        return (
          depth < 0 || parens < 0 || (depth + parens === 0 && word(k) === ',') || word(k) === '@' || word(k + 1) === ':'
        );
      };
      if (scope.owner.keyword === 'fn') declarations.push(declare('param', i, i, ends));
      else scope.owner.members.push(declare('member', i, i, ends));
    }
  });
  while (scopes.length > 0) close(code.length);
  return { code, declarations };
}

/** In source order. A local is in scope only after its own initializer. */
export function visibleAt(declarations: Declaration[], offset: number): Declaration[] {
  return declarations.filter(
    ({ scope, from, at, name }) =>
      !scope || (from < offset && offset <= scope.end) || (at <= offset && offset <= at + name.length),
  );
}
