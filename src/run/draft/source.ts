// From what was pasted to a shader's text.
import { startOf } from '../../base/diagnostic.ts';
import { refuse } from '../../base/outcome.ts';
import { tokenize } from '../../wgsl/syntax/lexer.ts';
import { RESERVED } from '../../wgsl/syntax/words.ts';

export const FILE = 'kernel.wgsl';
const MAX_LENGTH = 2 ** 18;

/** Blanks all but the Markdown block that holds the shader, so that a message still counts the lines as pasted. */
function unfenced(text: string): string {
  const lines = text.split('\n');
  const fences = lines.flatMap((line, at) => (/^\s*(```|~~~)/.test(line) ? [at] : []));
  const blocks = fences.flatMap((at, i) => (i % 2 === 0 ? [{ at, body: lines.slice(at + 1, fences[i + 1]) }] : []));
  // A fence in a comment of the shader holds no entry point.
  const block = blocks.find(({ body }) => body.some((line) => line.includes('@compute')));
  return block ? '\n'.repeat(block.at + 1) + block.body.join('\n') : text;
}

/** `respelled` has each reserved word that the shader used as a name, by the name that it has now. */
export function sourceOf(pasted: string): { text: string; respelled: Map<string, string> } {
  if (pasted.length > MAX_LENGTH)
    refuse('compile', `A contract is drafted for at most ${MAX_LENGTH / 1024} KiB of WGSL.`, startOf(FILE));
  // Web pages indent with no-break spaces, which WGSL does not take.
  const plain = pasted.replace(/^\uFEFF/, '').replaceAll('\u00A0', ' ');
  const text = unfenced(plain.replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, '\n'));
  const tokens = tokenize(text, FILE);
  const taken = new Set(tokens.map(({ text }) => text));
  const lines = text.split('\n');
  const respelled = new Map<string, string>();
  const reserved = tokens.filter(({ text }, i) => RESERVED.has(text) && tokens[i - 1]?.text !== '@');
  for (const { text: word, span } of reserved.toReversed()) {
    let name = `${word}_`;
    while (taken.has(name)) name += '_';
    respelled.set(name, word);
    const line = lines[span.line - 1]!;
    lines[span.line - 1] = line.slice(0, span.column - 1) + name + line.slice(span.endColumn - 1);
  }
  return { text: lines.join('\n'), respelled };
}
