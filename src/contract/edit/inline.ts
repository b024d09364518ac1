// Writes YAML into a contract.
import { stringify, type ScalarTag } from 'yaml';

/** The words that FKC forbids bare, but for `y` and `n`, which a WebGpu section may use. */
const NORWAY: ScalarTag = { tag: 'tag:yaml.org,2002:bool', default: true, test: /^(yes|no|on|off)$/i, resolve: String };
const OPTIONS = { collectionStyle: 'flow', lineWidth: 0, doubleQuotedAsJSON: true } as const;

/** On one line, spaced as in the examples, and fit for any place in a block. An undefined value drops its key. */
export function inline(value: unknown): string {
  // A case may list thousands, and the library makes a document of each.
  if (Number.isFinite(value) && !Object.is(value, -0)) return String(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const pairs = [...(value instanceof Map ? value : Object.entries(value))].filter(([, item]) => item !== undefined);
    return pairs.length > 0 ? `{ ${pairs.map(([key, item]) => `${inline(key)}: ${inline(item)}`).join(', ')} }` : '{}';
  }
  const defaultStringType = String(value).includes('\n') ? 'QUOTE_DOUBLE' : 'PLAIN';
  // As an item of a list, where the most needs quotes.
  return stringify([value], { ...OPTIONS, compat: [NORWAY], defaultStringType }).slice('[ '.length, -' ]\n'.length);
}
