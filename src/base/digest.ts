import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

const ofBytes = new WeakMap<Uint8Array, string>();

/** A key for plain data, less the fields that `ignored` matches. JSON alone would write NaN and both infinities alike. */
export function digestData(data: unknown, ignored?: RegExp): string {
  const exact = (name: string, value: unknown): unknown => {
    if (ignored?.test(name)) return undefined;
    return typeof value === 'number' ? `#${Object.is(value, -0) ? '-0' : value}` : value;
  };
  return digest(JSON.stringify(data, exact));
}

/** A key for content. Data files are large and never change in place, so each is hashed once. */
export function digest(content: string | Uint8Array): string {
  if (typeof content === 'string') return bytesToHex(sha256(new TextEncoder().encode(content)));
  if (!ofBytes.has(content)) ofBytes.set(content, bytesToHex(sha256(content)));
  return ofBytes.get(content)!;
}
