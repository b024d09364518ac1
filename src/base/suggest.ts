import { distance } from 'fastest-levenshtein';
import { replacement, type Fix, type Span } from './diagnostic.ts';

// An untrusted file may hold thousands of mistakes among hundreds of long names.
const LONGEST_SLIP = 100;
const LONGEST_LIST = 1000;

/** Edit distance, in which swapping two neighbours is one slip, and underscores alone are less than one. */
function slips(a: string, b: string): number {
  const apart = distance(a, b);
  if (apart > 0 && a.replaceAll('_', '') === b.replaceAll('_', '')) return 0.5;
  if (apart !== 2 || a.length !== b.length) return apart;
  let i = 0;
  while (a[i] === b[i]) i++;
  return a.slice(0, i) + a[i + 1] + a[i] + a.slice(i + 2) === b ? 1 : 2;
}

/** The known word that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  if (word.length > LONGEST_SLIP) return undefined;
  let best: string | undefined;
  let least = Math.min(3, Math.floor((word.length + 1) / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) > least) continue;
    const apart = slips(word.toLowerCase(), candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const match = nearest(word, known);
  return match === undefined ? '' : ` Did you mean \`${match}\`?`;
}

/** Puts the word that was likely meant in place of `word`, which is written at `at`. */
export function respelling(word: string, known: Iterable<string>, at: Span): Fix | undefined {
  const match = nearest(word, known);
  return match === undefined ? undefined : replacement(at, match);
}

/** Names for a message: "`a`, `b`", or "none". */
export function listed(names: Iterable<string>): string {
  let text = '';
  for (const name of names) {
    if (text.length > LONGEST_LIST) return `${text} and more`;
    text += `${text && ', '}\`${name}\``;
  }
  return text || 'none';
}
