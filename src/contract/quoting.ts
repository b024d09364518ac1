// Mends what YAML reads otherwise than its author meant.
import { replacement, type Fix, type Span } from '../base/diagnostic.ts';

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
