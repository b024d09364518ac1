// Types for a module that may be half typed: its recovered declarations, together with the contract's.
import { startOf } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { scopeOf } from '../../wgsl/sema/scope.ts';
import { Semantics, type Meaning } from '../../wgsl/sema/semantics.ts';
import { typeText, UNKNOWN, type Type } from '../../wgsl/sema/types.ts';
import type { Expression, Module, Name, Named } from '../../wgsl/syntax/ast.ts';
import { tokenize } from '../../wgsl/syntax/lexer.ts';
import { parsePartial, quote } from '../../wgsl/syntax/parser.ts';
import type { WgslSymbol } from './symbols.ts';

/** No file of a project has this name. */
const PROBE = startOf('<probe>');

export interface Typing {
  of(node: Named): Meaning;
  /** The type that an expression would have at the cursor. */
  probe(expression: string): Type;
}

/** `generated` are the heads of the contract's declarations, as WGSL. Of two declarations of a name, the later wins. */
export function typingOf(generated: string[], modules: Module[], visible: WgslSymbol[]): Typing {
  const provided = generated.flatMap((code) => parsePartial(tokenize(code, ''), '').module.declarations);
  const declarations = [...provided, ...modules.flatMap((module) => module.declarations)];
  const { targetOf } = scopeOf({ kind: 'module', directives: [], declarations, span: PROBE });
  const atCursor = new Map<string, Named>();
  for (const node of provided) if (node.kind !== 'const_assert') atCursor.set(node.name, node);
  for (const { name, node } of visible) atCursor.set(name, node);
  const semantics = new Semantics({
    get: (name: Name) => (name.span.file === PROBE.file ? atCursor.get(name.name) : targetOf.get(name)),
  });
  const meaningOf = (node: () => Expression | Named): Meaning => {
    const outcome = capture(() => semantics.of(node()));
    return outcome.ok ? outcome.value : { type: UNKNOWN };
  };
  return { of: (node) => meaningOf(() => node), probe: (text) => meaningOf(() => quote.expression(text, PROBE)).type };
}

/** Empty where it is not known. */
export function typeName(type: Type): string {
  const text = typeText(type);
  return /\b(unknown|pointer)\b/.test(text)
    ? ''
    : text.replace(/\bint\b/, 'AbstractInt').replace(/\bfloat\b/, 'AbstractFloat');
}
