// Types for a file that does not parse as a whole. The declarations in scope that do parse, each alone, are put
// together with the contract's into a module that does.
import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { Semantics, type Meaning } from '../../wgsl/sema/semantics.ts';
import { typeText, UNKNOWN, type Type } from '../../wgsl/sema/types.ts';
import type { Fn, Named, Declaration as Parsed, Statement } from '../../wgsl/syntax/ast.ts';
import { quote } from '../../wgsl/syntax/parser.ts';
import type { Declaration } from './scan.ts';

/** Nothing checks the depth of these trees, so their text is kept short. */
const LONGEST = 1000;
const NOWHERE = startOf('');

function parsed<T>(text: string, parse: (text: string, span: typeof NOWHERE) => T): T | undefined {
  const outcome = text.length <= LONGEST ? capture(() => parse(text, NOWHERE)) : undefined;
  return outcome?.ok ? outcome.value : undefined;
}

function parse({ keyword, code, members, scope }: Declaration): Parsed | Statement | undefined {
  if (keyword === 'generic') return undefined;
  if (scope) return parsed(keyword === 'param' ? `var ${code};` : `${code};`, quote.statement);
  if (keyword !== 'struct') return parsed(keyword === 'fn' ? `${code} {}` : `${code};`, quote.declarations)?.[0];
  const [struct] = parsed(`${code} {}`, quote.declarations) ?? [];
  const fields = members.flatMap((member) => {
    const [one] = parsed(`struct S { ${member.code} }`, quote.declarations) ?? [];
    return one?.kind === 'struct' ? one.members : [];
  });
  return struct?.kind === 'struct' ? { ...struct, members: fields } : undefined;
}

export interface Typing {
  of(declaration: Declaration): Meaning;
  /** The type of the expression that was asked about. */
  probe: Type;
}

/** `generated` are the contract's declarations, as WGSL. */
export function typingOf(visible: Declaration[], generated: string[], probe = ''): Typing {
  const nodes = new Map(visible.map((one) => [one, parse(one)]));
  const pick = (local: boolean): unknown[] =>
    [...nodes].flatMap(([{ scope }, node]) => (node && Boolean(scope) === local ? [node] : []));
  const asked = parsed(`let probe = ${probe};`, quote.statement);
  const [shell] = quote.declarations('fn __scope() {}', NOWHERE) as [Fn];
  const body = [...(pick(true) as Statement[]), ...(asked ? [asked] : [])];
  const declarations = [
    ...generated.flatMap(
      (code) => parsed(code.startsWith('fn ') ? `${code} {}` : `${code};`, quote.declarations) ?? [],
    ),
    ...(pick(false) as Parsed[]),
    { ...shell, body: { ...shell.body, body } },
  ];
  const semantics = new Semantics({ kind: 'module', directives: [], declarations, span: NOWHERE });
  const meaningOf = (node: Parsed | Statement | undefined): Meaning => {
    const outcome = node && 'name' in node ? capture(() => semantics.of(node as Named)) : undefined;
    return outcome?.ok ? outcome.value : { type: UNKNOWN };
  };
  return { of: (declaration) => meaningOf(nodes.get(declaration)), probe: meaningOf(asked).type };
}

/** Empty where it is not known. */
export function typeName(type: Type): string {
  const text = typeText(type);
  return /\b(unknown|pointer)\b/.test(text)
    ? ''
    : text.replace(/\bint\b/, 'AbstractInt').replace(/\bfloat\b/, 'AbstractFloat');
}
