// A compiler's messages about lowered text, as diagnostics on the user's lines. Each browser has a compiler of its own:
// Tint in Chrome and Dawn, naga in Firefox, and WebKit's in Safari.
import { error, warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { withHint } from '../wgsl/hints.ts';
import type { Shader } from '../wgsl/lower.ts';
import { originOf } from '../wgsl/syntax/printer.ts';
import { validate, type CompilerMessage } from '../wgsl/validate/validate.ts';

const NAGA = /^\s*Shader (?:'.*' )?(?:parsing |validation )?(?:error|warning): /;

const KINDS: Record<string, string> = { Sint: 'i', Uint: 'u', Float: 'f' };
const SIZES: Record<string, number> = { Bi: 2, Tri: 3, Quad: 4 };

/** naga prints types as Rust's structs, and names an expression by its index in a table of its own. */
function inWgslWords(text: string): string {
  return text
    .replace(/Scalar \{ kind: (\w+), width: (\d) \}/g, (_, kind: string, bytes: string) =>
      KINDS[kind] ? KINDS[kind] + 8 * Number(bytes) : kind.toLowerCase(),
    )
    .replace(/Scalar\((\w+)\)/g, '$1')
    .replace(/Vector \{ size: (\w+), scalar: (\w+) \}/g, (_, size: string, of: string) => `vec${SIZES[size]}<${of}>`)
    .replace(/\[\d+\] \(of type ([^()]*)\)/g, '$1')
    .replace(/ (Some\(\[\d+\]\)|\[\d+\])/g, '');
}

/** naga's message is a heading, a frame that quotes the lowered text, and notes, which each begin with `=`. */
function withoutFrame(message: string): string {
  const [heading, ...lines] = message.replace(NAGA, '').split('\n');
  const notes = lines.flatMap((line) => /^\s*= (?:note: )?(.*)/.exec(line)?.[1] ?? []);
  const telling = [heading!, ...notes].filter((part) => !/ is invalid$|^Let Naga maintainers/.test(part));
  return inWgslWords((telling.length > 0 ? telling : [heading]).join('\n'));
}

/** Many of naga's errors name no type, or only the function. Assay's own validator says more, if it sees the error too. */
function inPlaceOfNaga(original: CompilerMessage, wgsl: string): CompilerMessage {
  const { type, message, lineNum, offset, length } = original;
  if (!NAGA.test(message)) return original;
  const text = withoutFrame(message);
  if (type !== 'error') return { type, message: text, lineNum, offset, length };
  return validate(wgsl)[0] ?? { type, message: `Firefox's compiler refuses this: ${text}`, lineNum, offset, length };
}

/**
 * By `offset`, since WebKit counts `linePos` from 0. Its spans run on to the next token, and naga's take in a statement's
 * `;`, so that only the enclosing block would hold them.
 */
function placeOf({ lineNum, offset, length }: CompilerMessage, { wgsl, map, span }: Shader): Span {
  const text = wgsl.slice(offset, offset + length).trimEnd();
  return (lineNum > 0 && originOf(map, offset, offset + text.replace(/[;,]$/, '').length)) || span;
}

/** A note that follows an error, such as where a non-uniform value came from, joins its message. */
export function diagnose(messages: readonly CompilerMessage[], shader: Shader): Diagnostic[] {
  const types = new Map(shader.requests.map(({ struct, type }) => [struct, type]));
  const found: Diagnostic[] = [];
  for (const one of messages.map((message) => inPlaceOfNaga(message, shader.wgsl))) {
    const at = placeOf(one, shader);
    // The compiler knows a specialized struct by its emitted name.
    const text = one.message
      .trim()
      .split('\n\n')[0]!
      .replace(/\p{XID_Continue}+/gu, (word) => types.get(word) ?? word);
    const last = found.at(-1);
    if (one.type !== 'info')
      found.push((one.type === 'error' ? error : warning)('compile', withHint(text, at, shader.hints), at));
    else if (last) last.message += `\n${at.file === last.file ? 'Line ' : `${at.file}:`}${at.line}: ${text}`;
  }
  return found;
}

/** Why a pipeline could not be made, without the calls that Dawn lists or the Metal source that WebKit quotes. */
export function reasonOf({ message }: Error): string {
  if (NAGA.test(message)) return withoutFrame(message);
  return message
    .replace(/, generated metal:\n[^]* - error (.*)[^]*/, ': $1')
    .trim()
    .split('\n - While')[0]!;
}
