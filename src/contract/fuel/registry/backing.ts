// Holds records to a ledger. A claim is backed by a `pass` at the record's backend, dtypes and revision; one claim
// without it costs the record all its precision.
import { groupBy } from '../../../base/maps.ts';
import { listed } from '../../../base/suggest.ts';
import { UNAUDITED } from './floor.ts';
import type { Measurement } from './ledger.ts';
import type { RegistryEntry } from './registry.ts';
import { formerMeasurements, ledgerClaimsOf, ledgerKeyOf } from './stale.ts';

const RESULT_WORDS = { pass: 'Backed:', fail: 'Failed:', no_reference: 'No reference for', missing: 'Not measured:' };

export type Standing = 'backed' | 'stale' | 'unbacked' | 'no claims';

export interface Backing {
  standing: Standing;
  /** `result` is `missing` where nothing was measured at this revision. */
  claims: { claim: string; result: string }[];
  /** For a stale record, the revisions at which it was measured. */
  measuredAt: string[];
  /** The ledger's label, where only that ties those measurements to this record. */
  label: string | null;
}

export interface Backed {
  /** With the downgrades made. */
  candidates: RegistryEntry[];
  /** Measurements that are of no record here, at any revision. */
  unmatched: number;
}

/** `earlier` gives the revisions that a record is known to have had, which beat any guess from labels. */
export function applyLedger(
  candidates: RegistryEntry[],
  ledger: Measurement[],
  earlier: (candidate: RegistryEntry) => string[] = () => [],
): Backed {
  const byRevision = groupBy(ledger, (measured) => ledgerKeyOf(measured, measured.revision));
  const at = ({ record }: RegistryEntry, revision = record.revision): Measurement[] =>
    byRevision.get(ledgerKeyOf(record, revision)) ?? [];
  const unmatched = new Set(ledger);
  for (const candidate of candidates) for (const measured of at(candidate)) unmatched.delete(measured);

  const unmeasured = candidates.filter((candidate) => at(candidate).length === 0);
  const edited = new Map(unmeasured.map((one) => [one, earlier(one).flatMap((revision) => at(one, revision))]));
  for (const measured of [...edited.values()].flat()) unmatched.delete(measured);
  const guessed = formerMeasurements(
    unmeasured.filter((one) => edited.get(one)!.length === 0),
    [...unmatched],
  );
  for (const measured of [...guessed.values()].flat()) unmatched.delete(measured);

  const audited = candidates.map((candidate): RegistryEntry => {
    const own = at(candidate);
    const claims = ledgerClaimsOf(candidate).map((claim) => {
      const results = own.filter((measured) => measured.claim === claim).map(({ result }) => result);
      return { claim, result: results.includes('pass') ? 'pass' : (results.at(-1) ?? 'missing') };
    });
    const downgraded = claims.some(({ result }) => result !== 'pass');
    const old = guessed.get(candidate) ?? edited.get(candidate) ?? [];
    const standing = old.length > 0 ? 'stale' : downgraded ? 'unbacked' : claims.length > 0 ? 'backed' : 'no claims';
    const measuredAt = [...new Set(old.map(({ revision }) => revision))];
    const label = guessed.get(candidate)?.[0]?.label ?? null;
    const precision = downgraded ? UNAUDITED : candidate.precision;
    return { ...candidate, precision, downgraded, backing: { standing, claims, measuredAt, label } };
  });
  return { candidates: audited, unmatched: unmatched.size };
}

/** What the ledger has for a record, in sentences. */
export function describeBacking({ standing, claims, measuredAt, label }: Backing, revision: string): string {
  const parts = Object.entries(RESULT_WORDS).flatMap(([result, lead]) => {
    const those = claims.flatMap((one) => (one.result === result ? one.claim : []));
    return those.length > 0 && standing !== 'stale' ? `${lead} ${listed(those)}.` : [];
  });
  const [then, now] = [`revision ${listed(measuredAt)}`, `\`${revision}\``];
  if (label !== null)
    parts.push(
      `\`${label}\` was measured at ${then}, not ${now}. Either this has changed, or that is a namesake whose contract is not loaded.`,
    );
  else if (standing === 'stale') parts.push(`It was measured at ${then}, and an edit has made it ${now}.`);
  if (claims.some(({ result }) => result !== 'pass')) parts.push('It counts as unaudited.');
  return parts.join(' ') || 'It claims nothing.';
}
