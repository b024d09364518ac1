// A project's words are a stranger's. These keep them text in a comment, in TypeScript, in HTML and in a file's name.
import { digest } from '../base/digest.ts';

const WIDTH = 110;
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** It cannot end a line, in any of the three languages. */
const oneLine = (text: string): string => text.replace(UNPRINTABLE, escaped);

/** Nor can it end a script, a block comment or an HTML comment that the file is put in. */
const inert = (text: string): string => text.replace(/<(?=[/!])|(?<=\*)\//g, escaped);

/** Each line must begin with words of ours, since tools take orders from the start of a comment. */
export function comment(lines: string[]): string {
  return lines.map((line) => `${`// ${inert(oneLine(line))}`.trimEnd()}\n`).join('');
}

export function htmlText(text: string): string {
  return oneLine(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** For the inside of a script element. */
export function htmlJson(value: unknown): string {
  return inert(JSON.stringify(value).replace(/<(?=script)/gi, escaped));
}

const quoted = (text: string): string => inert(oneLine(JSON.stringify(text)));

function stringLiteral(text: string): string {
  if (!text.includes('\n')) return quoted(text);
  const lines = text.replace(/[\\`]|\$(?=\{)/g, '\\$&').split('\n');
  return `\`${inert(lines.map(oneLine).join('\n'))}\``;
}

/** Plain data as TypeScript, on one line where it fits. */
export function literal(value: unknown, indent = ''): string {
  if (typeof value === 'string') return stringLiteral(value);
  if (typeof value !== 'object' || value === null) return String(value);
  const inside = `${indent}  `;
  const key = (name: string): string => (/^[a-z]\w*$/i.test(name) ? name : quoted(name));
  const list = Array.isArray(value);
  const parts = Object.entries(value).map(([name, one]) => (list ? '' : `${key(name)}: `) + literal(one, inside));
  const line = list ? `[${parts.join(', ')}]` : parts.length > 0 ? `{ ${parts.join(', ')} }` : '{}';
  if (indent.length + line.length <= WIDTH && !line.includes('\n')) return line;
  return `${list ? '[' : '{'}\n${parts.map((part) => `${inside}${part},\n`).join('')}${indent}${list ? ']' : '}'}`;
}

const LONGEST_STEM = 80;

/** A file name, less its ending, that every system takes. Where letters are lost, a digest keeps names apart. */
export function stemOf(parts: string[]): string {
  const whole = parts.join('-');
  const words = whole.match(/\w+/g) ?? [];
  const stem = words.join('-');
  // One word alone could be a device of Windows, such as `nul`.
  if (words.length > 1 && stem.length <= LONGEST_STEM && /^[\w\-=,[\] ]*$/.test(whole)) return stem;
  return `${stem.slice(0, LONGEST_STEM) || 'kernel'}-${digest(whole).slice(0, 6)}`;
}
