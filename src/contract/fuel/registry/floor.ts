// Precision: whether a claim meets a floor, and which of two is the better.
import type { PrecisionClaim } from '../../claims.ts';
import { WEBGPU } from '../../vocabulary.ts';
import type { RegistryEntry } from './registry.ts';

export const BOUNDS = [
  ['maxUlp', 'max_ulp'],
  ['maxRelative', 'max_relative'],
  ['maxAbsolute', 'max_absolute'],
] as const;

export const UNAUDITED: PrecisionClaim = { bitStable: false, maxUlp: null, maxRelative: null, maxAbsolute: null };

export function describePrecision(precision: PrecisionClaim): string {
  const bounds = BOUNDS.flatMap(([bound, name]) => (precision[bound] === null ? [] : `${name} ${precision[bound]}`));
  return [...(precision.bitStable ? ['bit-stable'] : []), ...bounds].join(', ') || 'no claim';
}

/** Why the candidate is below the floor, if it is. */
export function shortfall({ record, precision, downgraded }: RegistryEntry, floor: PrecisionClaim): string | undefined {
  const silent = (claim: string): string =>
    downgraded
      ? `The ledger does not back all its claims, so it counts as unaudited, without ${claim}.`
      : `It does not claim ${claim}.`;
  if (floor.bitStable && !precision.bitStable) return silent('bit-stability');
  const demanded = BOUNDS.filter(([bound]) => floor[bound] !== null);
  for (const [bound, name] of demanded) {
    const stated = precision[bound];
    if (stated === null) return silent(`\`${name}\``);
    if (stated > floor[bound]!) return `Its \`${name}\` is ${stated}, above the ceiling of ${floor[bound]}.`;
  }
  if (record.backend !== WEBGPU || demanded.length === 0) return undefined;
  // Assay passes an element that is within any one bound, so none of several holds alone.
  const loose = BOUNDS.find(([bound]) => precision[bound] !== null && floor[bound] === null);
  return (
    loose &&
    `Its bounds are one joint claim: an element may pass on \`${loose[1]}\` ${precision[loose[0]]} alone, and the floor has no ceiling for that.`
  );
}

/** Negative where `a` is the tighter, bound by bound. Silence is the loosest. */
export function compareBounds(a: RegistryEntry, b: RegistryEntry): number {
  const [ours, theirs] = [boundsAlone(a), boundsAlone(b)];
  const at = ours.findIndex((bound, i) => bound !== theirs[i]);
  return at < 0 ? 0 : Math.sign(ours[at]! - theirs[at]!);
}

/** The bounds that each hold on their own, and then those of a joint claim, which is still better than silence. */
function boundsAlone({ record, precision }: RegistryEntry): number[] {
  const bounds = BOUNDS.map(([bound]) => precision[bound] ?? Infinity);
  const joint = record.backend === WEBGPU && bounds.filter(Number.isFinite).length > 1;
  return [...(joint ? bounds.map(() => Infinity) : bounds), ...bounds];
}
