// Ties a measurement whose revision no record has to the record that it was likely taken of. A hash says nothing of
// the one before it, so this goes by the ledger's label, and can mistake a namesake whose contract is not loaded.
import { groupBy } from '../../../base/maps.ts';
import { BOUNDS } from './floor.ts';
import type { Measurement } from './ledger.ts';
import type { RegistryEntry } from './registry.ts';

export function ledgerKeyOf({ backend, dtypes }: Pick<Measurement, 'backend' | 'dtypes'>, last: string): string {
  return JSON.stringify([backend, dtypes, last]);
}

export function ledgerClaimsOf({ record: { precision } }: RegistryEntry): string[] {
  const bounds = BOUNDS.flatMap(([bound, name]) => (precision[bound] === null ? [] : name));
  return precision.bitStable ? ['bit_stable_on_same_hardware', ...bounds] : bounds;
}

/** Groups of one revision, by all that a ledger shows of them: label, backend, keys and claims. */
function byOutline<Item>(revisions: Map<string, Item[]>, facts: (item: Item) => string[]): Map<string, Item[][]> {
  return groupBy([...revisions.values()], (items) => [...new Set(items.flatMap(facts))].sort().join());
}

/** For each of the records that have no measurement, those of the `orphans` that seem to be its old ones. */
export function formerMeasurements(
  unmeasured: RegistryEntry[],
  orphans: Measurement[],
): Map<RegistryEntry, Measurement[]> {
  const labelled = groupBy(orphans, (measured) => ledgerKeyOf(measured, measured.label));
  const found = new Map(
    unmeasured.map((candidate) => {
      const { record, section } = candidate;
      const labels = new Set([section, record.kernel, record.kernel.split('::').at(-1)!]);
      return [candidate, [...labels].flatMap((label) => labelled.get(ledgerKeyOf(record, label)) ?? [])];
    }),
  );

  // Most labels name only the `kernel_source`. Then one section and one revision must fit each other, and nothing else.
  const sections = byOutline(
    groupBy(unmeasured, ({ record }) => record.revision),
    (candidate) =>
      ledgerClaimsOf(candidate).map((claim) => ledgerKeyOf(candidate.record, candidate.record.kernelSource) + claim),
  );
  const revisions = byOutline(
    groupBy(orphans, ({ revision }) => revision),
    (measured) => [ledgerKeyOf(measured, measured.label) + measured.claim],
  );
  for (const [outline, [old, ...others]] of revisions) {
    const fitting = sections.get(outline);
    if (others.length > 0 || fitting?.length !== 1) continue;
    for (const candidate of fitting[0]!)
      found.get(candidate)!.push(...old!.filter(({ dtypes }) => dtypes.join() === candidate.record.dtypes.join()));
  }
  return found;
}
