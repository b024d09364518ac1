// Chooses among the candidates of a call, and says why each of the others lost.
//
// Two tests are hard: the precision floor, and a layout that no copy can fix. The rest are ordered: bit-stable first,
// then by estimated time with the dense copies included, so a fast dense kernel and its copy can beat a strided one.
// An unknown time comes after every known one; among unknown ones, fewer copies come first, as they do in Fuel.
import { counted } from '../../../base/count.ts';
import { startOf } from '../../../base/diagnostic.ts';
import { fail } from '../../../base/outcome.ts';
import { didYouMean, listed } from '../../../base/suggest.ts';
import { estimate, type Estimate } from './estimate.ts';
import { inputFitsOf, type QueryFit } from './fit.ts';
import { compareBounds, shortfall } from './floor.ts';
import type { Amount } from './formula.ts';
import type { Query } from './query.ts';
import { entryName, type Registry, type RegistryEntry } from './registry.ts';

type Reason = 'precision' | 'layout' | 'copy' | 'cost';

interface Priced extends RegistryEntry, Estimate {
  inputs: QueryFit[];
}

export interface RankedEntry extends Priced {
  /** Null for the winner. */
  lost: Reason | null;
  why: string;
}

export interface EntryRanking {
  /** Best first. The first is the winner, unless it too has lost. */
  candidates: RankedEntry[];
  /** The names that would give more of the candidates a cost. */
  lacks: string[];
  /** False where an unknown cost might have changed the winner. */
  certain: boolean;
}

type Verdict = Pick<RankedEntry, 'lost' | 'why'>;

/** An estimate is too rough for more. */
const TWO_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 2 });

const copiesOf = ({ inputs }: Priced): QueryFit[] => inputs.filter(({ handling }) => handling === 'copy');

/** Unknown comes last. */
function compareAmounts({ value: a }: Amount, { value: b }: Amount): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : a - b;
}

function compare(a: Priced, b: Priced): number {
  return (
    Number(b.precision.bitStable) - Number(a.precision.bitStable) ||
    compareAmounts(a.totalNs, b.totalNs) ||
    (a.totalNs.value === null ? copiesOf(a).length - copiesOf(b).length : 0) ||
    compareBounds(a, b) ||
    compareAmounts(a.memoryBytes, b.memoryBytes)
  );
}

function whyUnknown({ lacks, problem }: Amount): string {
  return [lacks.length > 0 && `it lacks ${listed(lacks)}`, problem].filter(Boolean).join(', and ');
}

function exclusion(candidate: Priced, query: Query): Verdict | undefined {
  const below = shortfall(candidate, query.floor);
  if (below) return { lost: 'precision', why: below };
  const refused = candidate.inputs.find(({ handling }) => handling === 'refused');
  return refused && { lost: 'layout', why: `No copy can help: ${refused.why}.` };
}

function defeat(loser: Priced, winner: Priced): Verdict {
  // One kernel often has the same name on several backends.
  const rival = `\`${entryName(winner)}\` on ${winner.record.backend}`;
  if (winner.precision.bitStable && !loser.precision.bitStable) {
    const lack = loser.downgraded ? 'The ledger leaves it unaudited' : 'It is not bit-stable';
    return { lost: 'precision', why: `${lack}, and a bit-stable candidate is preferred whatever it costs.` };
  }
  const copies = copiesOf(loser);
  const cause = copies.map(({ why }) => why).join('; ');
  const [ours, theirs] = [loser.totalNs.value, winner.totalNs.value];
  if (ours === null) {
    const blank = `cost is unknown: ${whyUnknown(loser.totalNs)}.`;
    if (copies.length > copiesOf(winner).length)
      return { lost: 'layout', why: `It needs more dense copies than ${rival} (${cause}), and its ${blank}` };
    if (theirs !== null) return { lost: 'cost', why: `Its ${blank}` };
  } else if (ours > theirs!) {
    // The copy is to blame only where the kernel alone would not have lost.
    const [alone, theirsAlone] = [loser.kernelNs.value!, winner.kernelNs.value!];
    if (copies.length > 0 && alone <= theirs! && (alone <= theirsAlone || copiesOf(winner).length < copies.length))
      return { lost: 'copy', why: `Without its dense copy it would not be slower than ${rival}, but ${cause}.` };
    const ratio = theirs! > 0 && ours / theirs! >= 1.05 ? `${TWO_DIGITS.format(ours / theirs!)} times` : 'above';
    return { lost: 'cost', why: `Its estimate is ${ratio} that of ${rival}.` };
  }
  const level = ours === null ? `Its cost is unknown too (${whyUnknown(loser.totalNs)})` : 'It ties on cost';
  if (compareBounds(loser, winner) > 0) return { lost: 'precision', why: `${level}, and ${rival} has tighter bounds.` };
  const edge =
    compareAmounts(loser.memoryBytes, winner.memoryBytes) > 0 ? 'is known to take less memory' : 'comes first';
  return { lost: 'cost', why: `${level}, and ${rival} ${edge}.` };
}

function victory(winner: Priced, rivals: number): Verdict {
  const notes = winner.inputs.flatMap(({ handling, why }) => {
    if (handling === 'direct') return [];
    return handling === 'copy' ? `A dense copy comes first: ${why}.` : `No copy is added: ${why}.`;
  });
  if (winner.totalNs.value === null) notes.push(`Its cost is unknown: ${whyUnknown(winner.totalNs)}.`);
  return {
    lost: null,
    why: [rivals === 0 ? 'It is the only candidate that can serve this call.' : 'Ranked first.', ...notes].join(' '),
  };
}

/** Fails on a call that has no candidates, saying what the registry has instead. */
function lookUp(registry: Registry, { op, kind, dtypes, backends, layouts }: Query): RegistryEntry[] {
  const none = (message: string): never => fail('NoCandidate', message, startOf(''));
  const kinds = registry.kindsOf(op).filter((known) => known === (kind ?? known));
  const others = (): string[] => [...registry.primitive.ops, ...registry.fused.ops].filter((other) => other !== op);
  if (kinds.length === 0) none(`No ${kind ?? 'record'} has the op \`${op}\`.${didYouMean(op, others())}`);
  if (kinds.length > 1) none(`\`${op}\` is both a primitive and a fused op. Say which kind is meant.`);
  const table = registry[kinds[0]!];
  const all = table.lookup(op, dtypes);
  if (all.length === 0) {
    const keys = table.keys(op).map((key) => key.join());
    const more = keys.length > 12 ? ` and ${keys.length - 12} more` : '';
    none(
      `\`${op}\` has no key \`${dtypes.join()}\` (inputs, then outputs). It has ${listed(keys.slice(0, 12))}${more}.`,
    );
  }
  const found = table.lookup(op, dtypes, backends);
  if (found.length === 0)
    none(
      `This key is not on ${listed(backends)}. It is on ${listed(new Set(all.map(({ record }) => record.backend)))}.`,
    );
  const most = found.reduce((count, { record }) => Math.max(count, record.planning.inputs.length), 0);
  if (layouts.length > most)
    none(`The query gives ${layouts.length} layouts, but this key has ${counted(most, 'input')}.`);
  return found;
}

export function rank(registry: Registry, query: Query): EntryRanking {
  const eligible: Priced[] = [];
  const excluded: RankedEntry[] = [];
  for (const candidate of lookUp(registry, query)) {
    const inputs = inputFitsOf(candidate.record, query.layouts);
    const priced = { ...candidate, inputs, ...estimate(candidate.record, inputs, query) };
    const verdict = exclusion(priced, query);
    if (verdict) excluded.push({ ...priced, ...verdict });
    else eligible.push(priced);
  }
  const [winner, ...losers] = eligible.sort(compare);
  const ranked = winner
    ? [
        { ...winner, ...victory(winner, losers.length) },
        ...losers.map((loser) => ({ ...loser, ...defeat(loser, winner) })),
      ]
    : [];
  const peers = eligible.filter(({ precision }) => precision.bitStable === winner!.precision.bitStable);
  return {
    candidates: [...ranked, ...excluded],
    lacks: [...new Set(eligible.flatMap(({ totalNs }) => totalNs.lacks))],
    certain: peers.length < 2 || peers.every(({ totalNs }) => totalNs.value !== null),
  };
}
