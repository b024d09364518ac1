// The keys of a mapping. One that is misspelt or left blank would take its claim or its reference with it.
import { replacement } from '../base/diagnostic.ts';
import { didYouMean, listed, nearest, respelling } from '../base/suggest.ts';
import { commaMessage, type Dialect } from './expr-parser.ts';
import type { Field } from './field.ts';

/** What NumPy, PyTorch and `math.isclose` call the bounds. */
const BOUNDS = new Map([
  ['rtol', 'max_relative'],
  ['rel_tol', 'max_relative'],
  ['atol', 'max_absolute'],
  ['abs_tol', 'max_absolute'],
  ['ulp', 'max_ulp'],
  ['ulps', 'max_ulp'],
]);

const unclosed = (text = ''): number => text.split('(').length - text.split(')').length;

/** The entries that have a value, once the faults of the others are reported. `known` is null where keys are names. */
export function writtenEntries(mapping: Field, known: string[] | null, dialect: Dialect): [string, Field][] {
  // YAML cuts `min(a, b)` at its comma and makes a key of `b)`. The first piece gets the message.
  let open = 0;
  return mapping.entries(dialect).filter(([key, value]) => {
    const isPiece = open > 0 && value.isBlank;
    open = isPiece ? open + unclosed(key) : value.restOfLine.match(/^["']/) ? 0 : unclosed(value.text);
    const isKnown = known?.includes(key) ?? true;
    if (!value.node && /^[\p{XIDC}]+[:=]/u.test(key)) reportUnspaced(key, value);
    else if (dialect === 'fkc') {
      if (value.node && !isKnown) warnOfSlip(key, value, known!);
    } else if (isPiece) return false;
    else if (value.isBlank && value.cutNumber)
      value.error('Yaml', commaMessage(value.cutNumber.text), value.cutNumber.span);
    else if (!isKnown) reportUnknown(key, value, known!);
    else if (value.isBlank)
      value.error('Yaml', `The key \`${key}\` has nothing after it. Give it a value, or remove it.`);
    return isKnown && value.node !== undefined;
  });
}

function reportUnspaced(key: string, field: Field): void {
  const meant = key.replace(/[:=]/, ': ');
  const message = `YAML reads \`${key}\` as one word. Write \`${meant}\`.`;
  field.error('Yaml', message, field.keySpan, replacement(field.keySpan, meant));
}

/** Fuel's files are full of keys of their own, so there only a likely slip is worth a warning. */
function warnOfSlip(key: string, field: Field, known: string[]): void {
  const suggestion = didYouMean(key, known);
  if (!suggestion) return;
  const message = `The key \`${key}\` means nothing here, and is ignored.${suggestion}`;
  field.warn('UnknownKey', message, field.keySpan, respelling(key, known, field.keySpan));
}

function reportUnknown(key: string, field: Field, known: string[]): void {
  const { keySpan } = field;
  const report = (advice: string, meant?: string): void =>
    field.error(
      'UnknownKey',
      `The key \`${key}\` is not known here. ${advice}`,
      keySpan,
      meant ? replacement(keySpan, meant) : undefined,
    );
  const word = key.toLowerCase();
  const bound = BOUNDS.get(word) ?? [...BOUNDS.values()].find((one) => one === word);
  if (bound && !known.includes(bound))
    return report(`A section or a variant states this bound as \`precision: { ${bound}: … }\`.`);
  const shortened = word.length > 2 ? known.find((one) => one.startsWith(word)) : undefined;
  const meant = bound ?? nearest(key, known) ?? shortened;
  if (meant) return report(`Did you mean \`${meant}\`?`, meant);
  if (field.isBlank) return report(`Inside { }, quote a text that has a comma. The keys are: ${listed(known)}.`);
  report(`The keys are: ${listed(known)}. Start a key of your own with \`x-\`.`);
}
