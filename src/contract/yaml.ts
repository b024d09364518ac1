// Parses FKC's subset of YAML.
import type { CST, ParsedNode, YAMLError } from 'yaml';
import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import { replacement, type Diagnostic, type Fix, type Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import { Field, spanIn, type YamlSource } from './field.ts';
import { LIMITS } from './limits.ts';
import type { Fenced } from './markdown.ts';

export interface Yaml {
  root: Field;
  /** Unquoted words that YAML 1.1 reads as booleans. Which are forbidden depends on the backend. */
  norway: { word: string; span: Span; fix: Fix }[];
}

const BOOLEAN_KEYS = new Set([
  'optional',
  'registrable',
  'audited',
  'bit_stable_on_same_hardware',
  'in_place',
  'requires_ext',
]);

// The library's search for repeated keys is quadratic, so `checkSubset` does it.
const OPTIONS = { schema: 'core', uniqueKeys: false, resolveKnownTags: false } as const;

/** Fails on text that is not in the subset. Later diagnostics go to `sink`. */
export function parseYaml({ text, opening }: Fenced, sink: Diagnostic[]): Yaml {
  if (text.length > LIMITS.blockLength) {
    const message = `A block may have at most ${LIMITS.blockLength} characters. Put long data in a .npy file.`;
    fail('LimitExceeded', message, opening);
  }
  const source: YamlSource = { text, opening, lines: new LineCounter(), diagnostics: 0 };
  const tokens = tokenize(source);
  checkIndentation(source);
  const [document, another] = composer().compose(tokens, true, text.length);
  if (document!.errors[0]) explain(source, document!.errors[0]);
  if (another) fail('Yaml', 'A block holds one document: remove this `---`.', around(source, another.range[0]));
  const norway: Yaml['norway'] = [];
  checkSubset(source, document!.contents, norway);
  return { root: new Field(source, document!.contents, sink), norway };
}

/** Only the first mistake is shown. The library has no option to stop there, and takes a stack trace for each. */
function composer(): Composer<ParsedNode> {
  const composer = new Composer(OPTIONS);
  const record = composer['onError'];
  let failed = false;
  composer['onError'] = (at: unknown, code: string, message: string, isWarning?: boolean): void => {
    if (failed || isWarning) return;
    failed = true;
    record(at, code, message);
  };
  return composer;
}

/** Feeds the parser by hand, to stop it before deep nesting overflows the stack. */
function tokenize(source: YamlSource): CST.Token[] {
  const parser = new Parser(source.lines.addNewLine);
  const tokens: CST.Token[] = [];
  let items = 0;
  source.lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(source.text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if ((lexeme === ',' || lexeme === '-') && ++items > LIMITS.items) {
      const message = `A block may list at most ${LIMITS.items} items in all. Put long data in a .npy file.`;
      fail('LimitExceeded', message, around(source, parser.offset - 1));
    }
    // Beside the collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.yamlDepth + 2)
      fail('LimitExceeded', `YAML may nest at most ${LIMITS.yamlDepth} deep.`, around(source, parser.offset - 1));
    if (tokens.at(-1)?.type === 'error') break;
  }
  return [...tokens, ...parser.end()];
}

function around(source: YamlSource, offset: number): Span {
  const start = Math.min(offset, source.text.length);
  return spanIn(source, start, start + (/./.test(source.text.charAt(start)) ? 1 : 0));
}

function spanOf(source: YamlSource, { range }: ParsedNode): Span {
  return spanIn(source, range[0], range[1]);
}

/** A node's range leaves out its anchor and its tag. */
function markBefore(source: YamlSource, { range }: ParsedNode, mark: string): Span {
  const start = Math.max(0, source.text.lastIndexOf(mark, range[0]));
  const name = mark === '&' ? /^[^\s,[\]{}]*/.exec(source.text.slice(start))![0] : mark;
  return spanIn(source, start, start + name.length);
}

function checkIndentation(source: YamlSource): void {
  const odd = /^( *)([\t\u00A0\u3000])[ \t\u00A0\u3000]*\S/m.exec(source.text);
  if (!odd) return;
  const at = around(source, odd.index + odd[1]!.length);
  const edits = [...source.text.matchAll(/^ *[\t\u00A0\u3000][ \t\u00A0\u3000]*/gm)].map(({ 0: indent, index }) => ({
    span: spanIn(source, index, index + indent.length),
    text: indent.replace(/[\t\u3000]/g, '  ').replaceAll('\u00A0', ' '),
  }));
  const fix = { title: 'Indent this block with spaces', edits };
  if (odd[2] === '\t') fail('TabIndentation', 'This line is indented with a tab. YAML needs spaces.', at, fix);
  fail('Yaml', 'This line is indented with a no-break or wide space, as pasted text often is. Retype it.', at, fix);
}

function explain(source: YamlSource, { code, message, pos: [start] }: YAMLError): never {
  const index = /[\w.]\[$/.test(source.text.slice(Math.max(0, start - 1), start + 1));
  const hint = index
    ? ' Inside [ ] or { }, quote an expression that has brackets: "x.dim[0]".'
    : code === 'BLOCK_AS_IMPLICIT_KEY'
      ? ' Check the indentation, and quote a value that holds `: `.'
      : '';
  return fail(
    'Yaml',
    `Bad YAML: ${message.replace(/\.$/, '')}.${hint}`,
    around(source, start),
    index ? quoteIndexed(source, start) : undefined,
  );
}

/** Quotes the item of a flow collection that has an index at `bracket`. */
function quoteIndexed(source: YamlSource, bracket: number): Fix | undefined {
  const { text } = source;
  const before = text.slice(Math.max(0, bracket - LIMITS.expressionLength), bracket);
  const head = before
    .split(/[[{,\n]|: /)
    .at(-1)!
    .trimStart();
  const whole = flowItem(text.slice(bracket - head.length, bracket + LIMITS.expressionLength).split('\n')[0]!);
  return quoting(spanIn(source, bracket - head.length, bracket - head.length + whole.length), whole);
}

function checkSubset(source: YamlSource, node: ParsedNode | null, norway: Yaml['norway']): void {
  if (!node) return;
  if (isAlias(node))
    fail('AliasDisallowed', 'Aliases (`*name`) are not allowed: write the value out.', spanOf(source, node));
  if (node.anchor)
    fail('AnchorDisallowed', 'Anchors (`&name`) are not allowed: write the value out.', markBefore(source, node, '&'));
  if (node.tag && !/^tag:yaml.org,2002:(str|int|float|bool|null)$/.test(node.tag))
    fail('Yaml', 'YAML reads a leading `!` as a tag. Quote the value.', markBefore(source, node, '!'));

  if (isSeq(node)) for (const item of node.items) checkSubset(source, item, norway);
  if (!isMap(node)) return;
  if (node.items.length > LIMITS.keys)
    fail('LimitExceeded', `A mapping may have at most ${LIMITS.keys} keys.`, around(source, node.range[0]));
  const seen = new Set<string>();
  for (const { key, value } of node.items) {
    checkSubset(source, key, norway);
    if (!isScalar(key)) fail('Yaml', 'A key must be a word, not a list or a mapping.', spanOf(source, key));
    const name = key.source;
    if (name === '<<')
      fail('MergeKeyDisallowed', 'Merge keys (`<<`) are not allowed: write the keys out.', spanOf(source, key));
    // Where YAML has split `min(a, b)` twice in one mapping, `b)` repeats, and a better message follows.
    if (seen.has(name) && (value || !name.endsWith(')')))
      fail('Yaml', `The key \`${name}\` is written twice.`, spanOf(source, key));
    seen.add(name);
    if (
      !node.flow &&
      name !== 'name' &&
      isScalar(value) &&
      value.type === 'PLAIN' &&
      /^(y|n|yes|no|on|off)$/i.test(value.source)
    ) {
      const [word, span] = [value.source, spanOf(source, value)];
      const meant = booleanMeant(word);
      const fix = BOOLEAN_KEYS.has(name) ? replacement(span, meant!) : quoting(span, word)!;
      norway.push({ word, span, fix });
    }
    checkSubset(source, value, norway);
  }
}

/** The item of a `[ ]` or `{ }` with which `line` starts, as its author meant it: commas inside brackets do not end it. */
export function flowItem(line: string): string {
  let end = 0;
  for (let depth = 0; end < line.length && (depth > 0 || !',]}'.includes(line[end]!)); end++)
    depth += Number('(['.includes(line[end]!)) - Number(')]'.includes(line[end]!));
  return line.slice(0, end).trim();
}

/** Undefined where `text` is not a whole expression, so that quotes would go round the wrong thing. */
export function quoting(span: Span, text: string): Fix | undefined {
  const whole = text.split('(').length === text.split(')').length && !/["\\{}]/.test(text);
  return whole ? replacement(span, `"${text}"`, `Put ${text} in quotes`) : undefined;
}

export function booleanMeant(word: string): 'true' | 'false' | undefined {
  if (/^(y|yes|on|true|1)$/i.test(word)) return 'true';
  return /^(n|no|off|false|0)$/i.test(word) ? 'false' : undefined;
}
