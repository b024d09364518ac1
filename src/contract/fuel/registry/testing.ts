// Registries for tests, from sections of the op `Neg` that differ in the given keys.
import { unwrap } from '../../../base/outcome.ts';
import { cpu, FRONT, inputs, outputs, resolve } from '../../testing.ts';
import { UNAUDITED } from './floor.ts';
import { parseLedger } from './ledger.ts';
import { parseDims, parseLayouts, type Query } from './query.ts';
import { rank } from './rank.ts';
import { candidatesOf, Registry, type RegistryEntry } from './registry.ts';

export const flags = (layout: string) => inputs(`name: x, dtypes: [F32], layout: { ${layout} }`);
export const cost = (keys: string) => `{ provenance: judge_measured, ${keys} }`;

export function contract(sections: Record<string, Record<string, string | null>>) {
  const result = outputs('name: out, dtype_rule: passthrough(x), shape_rule: same_as(x)');
  const each = Object.entries(sections).map(([kernel, keys]) =>
    cpu({ kernel, entry_point: `demo::${kernel}`, return: result, ...keys }),
  );
  return FRONT + each.join('\n');
}

export function candidates(sections: Parameters<typeof contract>[0]) {
  return candidatesOf(resolve(contract(sections)).sections);
}

export function ask(
  among: RegistryEntry[],
  {
    dims = 'n=1000',
    layouts = '',
    floor = {},
    ...rest
  }: Partial<Omit<Query, 'dims' | 'layouts' | 'floor'>> & {
    dims?: string;
    layouts?: string;
    floor?: Partial<Query['floor']>;
  } = {},
) {
  const query = { op: 'Neg', dtypes: ['F32', 'F32'], backends: [], ...rest };
  const ranking = rank(new Registry(among), {
    ...query,
    dims: parseDims(dims),
    layouts: parseLayouts(layouts),
    floor: { ...UNAUDITED, ...floor },
  });
  return { ...ranking, order: ranking.candidates.map(({ section, lost }) => `${section} ${lost ?? 'wins'}`) };
}

/** A ledger's text, with each hash a bare number as Fuel writes it. */
export function ledgerText(...entries: [of: RegistryEntry, claim: string, changes?: object][]) {
  const items = entries.map(([{ record, section }, claim, changes]) => {
    const { backend, dtypes, revision } = record;
    const hash = `#${BigInt(`0x${revision}`)}`;
    return { kernel_ref: section, backend, dtypes, kernel_revision_hash: hash, claim, result: 'pass', ...changes };
  });
  return JSON.stringify(items, null, 1).replace(/"#(\d+)"/g, '$1');
}

export const ledger = (...entries: Parameters<typeof ledgerText>) =>
  unwrap(parseLedger('l.json', ledgerText(...entries)));
