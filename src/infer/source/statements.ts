// What a host's own preprocessor would take out, as directives that Assay knows: the statements of Jinja, Tera and
// Handlebars, and lines that start with a `#` word of the host's.
import { startOf } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean } from '../../base/suggest.ts';
import { DIRECTIVES, IGNORED } from '../../wgsl/preprocess/preprocessor.ts';
import { replaceInCode, wordsIn } from './pasted.ts';

const COMMENT = /\{#[-\s][^]{0,2000}?#\}/g;
const STATEMENT =
  /\{%-?\s*(\w+)([^\n]{0,400}?)-?%\}|\{\{~? *([#/]\w+|>|else if\b|else\b|include\b(?= *"))([^{}\n]{0,400}?)~?\}\}/g;
const SPELLINGS = new Map(
  Object.entries({ '#if': 'if', 'else if': 'elif', '/if': 'endif', '/unless': 'endif', '>': 'include' }),
);

/** Each condition becomes one macro, named after its words, as `op == "Max"` becomes `OP_MAX`. */
function macroOf(condition: string, taken: Set<string>): string {
  const name = (condition.match(/\w+/g) ?? []).join('_');
  return /^[a-z]\w*$/i.test(condition) && !taken.has(name) ? name : name.toUpperCase().replace(/^(?![A-Z])/, 'IF_');
}

/** Undefined for a statement that no directive stands for. */
function directiveOf(keyword: string, rest: string, taken: Set<string>): string | undefined {
  if (keyword === 'include') return `#include "${/[^"'\s]+/.exec(rest)?.[0] ?? ''}"`;
  if (keyword === 'if' || keyword === 'elif') return `#${keyword} ${macroOf(rest, taken)}`;
  if (keyword === '#unless') return `#if !${macroOf(rest, taken)}`;
  if (keyword === 'else' || keyword === 'endif') return `#${keyword}`;
  // Its name is then a hole like any other.
  return keyword.startsWith('set') ? `// ${keyword} ${rest}` : undefined;
}

export function withPlainStatements(written: string, file: string): string {
  const text = written.replace(COMMENT, (comment) => `/*${comment.slice(2, -2).replace(/\/\*|\*\//g, '  ')}*/`);
  const taken = wordsIn(text.replace(STATEMENT, ' '));
  return replaceInCode(text, STATEMENT, ({ 0: whole, 1: tag, 2: args, 3: helper, 4: params, index }) => {
    const keyword = tag ?? SPELLINGS.get(helper!) ?? helper!;
    const directive = directiveOf(keyword, (args ?? params!).trim(), taken);
    if (directive === undefined) {
      const line = text.slice(0, index).split('\n').length;
      const message = `A draft cannot follow a template's \`${keyword}\`. Give it the shader that the host makes of this.`;
      return fail('compile', message, { ...startOf(file), line, endLine: line });
    }
    // A directive needs a line to itself.
    const starts = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, index - 200), index));
    const ends = /^[ \t]*(\n|\/\/|$)/.test(text.slice(index + whole.length, index + whole.length + 200));
    return `${starts ? '' : '\n'}${directive}${ends ? '' : '\n'}`;
  });
}

/** Adds the words to `dropped`. One that is nearly a directive is a slip, and stays to be reported. */
export function withoutOwnDirectives(text: string, dropped: Set<string>): string {
  return replaceInCode(text, /^([ \t]*)#([a-z_]+)\b([ \t]*(?:@|var\b))?/gm, ([whole, indent, word, declaration]) => {
    if ([...DIRECTIVES, ...IGNORED].includes(word!) || didYouMean(word!, DIRECTIVES)) return whole;
    dropped.add(`#${word}`);
    return declaration ? `${indent}/* #${word} */${declaration}` : `${indent}// #${word}`;
  });
}
