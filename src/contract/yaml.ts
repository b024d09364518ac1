// Parses FKC's subset of YAML.
import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import type { CST, ParsedNode, YAMLError } from 'yaml';
import type { Diagnostic, Span } from '../base/diagnostic.ts';
import { refuse } from '../base/outcome.ts';
import { Field, spanIn, type Source } from './field.ts';
import { LIMITS } from './limits.ts';
import type { Fenced } from './markdown.ts';

export interface Yaml {
  root: Field;
  /** Unquoted words that YAML 1.1 reads as booleans. Which are forbidden depends on the backend. */
  norway: { word: string; span: Span }[];
}

// The library's search for repeated keys is quadratic, so `checkSubset` does it.
const OPTIONS = { schema: 'core', uniqueKeys: false, resolveKnownTags: false } as const;

/** Refuses text that is not in the subset. Later problems go to `sink`. */
export function parseYaml({ text, opening }: Fenced, sink: Diagnostic[]): Yaml {
  if (text.length > LIMITS.blockLength) {
    const message = `A block may have at most ${LIMITS.blockLength} characters. Put long data in a .npy file.`;
    refuse('LimitExceeded', message, opening);
  }
  const source: Source = { text, opening, lines: new LineCounter() };
  const tokens = tokenize(source);
  checkIndentation(source);
  const [document, another] = new Composer(OPTIONS).compose(tokens, true, text.length);
  if (document!.errors[0]) explain(source, document!.errors[0]);
  if (another) refuse('Yaml', 'A block holds one document: remove this `---`.', around(source, another.range[0]));
  const norway: Yaml['norway'] = [];
  checkSubset(source, document!.contents, norway);
  return { root: new Field(source, document!.contents, sink), norway };
}

/** Feeds the parser by hand, to stop it before deep nesting overflows the stack. */
function tokenize(source: Source): CST.Token[] {
  const parser = new Parser(source.lines.addNewLine);
  const tokens: CST.Token[] = [];
  source.lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(source.text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Beside the collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.yamlDepth + 2)
      refuse('LimitExceeded', `YAML may nest at most ${LIMITS.yamlDepth} deep.`, around(source, parser.offset - 1));
    if (tokens.at(-1)?.type === 'error') break;
  }
  return [...tokens, ...parser.end()];
}

function around(source: Source, offset: number): Span {
  const start = Math.min(offset, source.text.length);
  return spanIn(source, start, start + (/./.test(source.text.charAt(start)) ? 1 : 0));
}

function spanOf(source: Source, { range }: ParsedNode): Span {
  return spanIn(source, range[0], range[1]);
}

/** A node's range leaves out its anchor and its tag. */
function markBefore(source: Source, { range }: ParsedNode, mark: string): Span {
  return around(source, Math.max(0, source.text.lastIndexOf(mark, range[0])));
}

function checkIndentation(source: Source): void {
  const odd = /^( *)([\t\u00A0\u3000])[ \t\u00A0\u3000]*\S/m.exec(source.text);
  if (!odd) return;
  const at = around(source, odd.index + odd[1]!.length);
  if (odd[2] === '\t') refuse('TabIndentation', 'This line is indented with a tab. YAML needs spaces.', at);
  refuse('Yaml', 'This line is indented with a no-break or wide space, as pasted text often is. Retype it.', at);
}

function explain(source: Source, { code, message, pos: [start] }: YAMLError): never {
  const index = /[\w.]\[$/.test(source.text.slice(Math.max(0, start - 1), start + 1));
  const hint = index
    ? ' Inside [ ] or { }, quote an expression that has brackets: "x.dim[0]".'
    : code === 'BLOCK_AS_IMPLICIT_KEY'
      ? ' Check the indentation, and quote a value that holds `: `.'
      : '';
  return refuse('Yaml', `Bad YAML: ${message.replace(/\.$/, '')}.${hint}`, around(source, start));
}

function checkSubset(source: Source, node: ParsedNode | null, norway: Yaml['norway']): void {
  if (!node) return;
  if (isAlias(node))
    refuse('AliasDisallowed', 'Aliases (`*name`) are not allowed: write the value out.', spanOf(source, node));
  if (node.anchor)
    refuse(
      'AnchorDisallowed',
      'Anchors (`&name`) are not allowed: write the value out.',
      markBefore(source, node, '&'),
    );
  if (node.tag && !/^tag:yaml.org,2002:(str|int|float|bool|null)$/.test(node.tag))
    refuse('Yaml', 'YAML reads a leading `!` as a tag. Quote the value.', markBefore(source, node, '!'));

  if (isSeq(node)) for (const item of node.items) checkSubset(source, item, norway);
  if (!isMap(node)) return;
  if (node.items.length > LIMITS.keys)
    refuse('LimitExceeded', `A mapping may have at most ${LIMITS.keys} keys.`, around(source, node.range[0]));
  const seen = new Set<string>();
  for (const { key, value } of node.items) {
    checkSubset(source, key, norway);
    if (!isScalar(key)) refuse('Yaml', 'A key must be a word, not a list or a mapping.', spanOf(source, key));
    const name = key.source;
    if (name === '<<')
      refuse('MergeKeyDisallowed', 'Merge keys (`<<`) are not allowed: write the keys out.', spanOf(source, key));
    // Where YAML has split `min(a, b)` twice in one mapping, `b)` repeats, and a better message follows.
    if (seen.has(name) && (value || !name.endsWith(')')))
      refuse('Yaml', `The key \`${name}\` is written twice.`, spanOf(source, key));
    seen.add(name);
    if (
      !node.flow &&
      name !== 'name' &&
      isScalar(value) &&
      value.type === 'PLAIN' &&
      /^(y|n|yes|no|on|off)$/i.test(value.source)
    )
      norway.push({ word: value.source, span: spanOf(source, value) });
    checkSubset(source, value, norway);
  }
}
