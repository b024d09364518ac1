// The last resort for a shader that needs more of its data than a `range` can say, such as offsets that give each thread a
// place of its own. The suspects of each fault are drawn again until no fault is left, as in Moser and Tardos's algorithm,
// and `generate` then gives every case that data.
import { captureAsync } from '../../base/outcome.ts';
import { listed } from '../../base/suggest.ts';
import { noise } from '../generator.ts';
import { dimsOf, isInput, operandName, paramsOf, withOperands, type Sketch } from '../sketch.ts';
import { assess, problemsFor, type Assessment, type Fault } from './assess.ts';
import { measured, type Change } from './changes.ts';
import { commonData } from './data.ts';
import type { Observer } from './observe.ts';
import { roundSizes } from './params.ts';
import type { Suspect } from './suspects.ts';

/** In all, and in a row that leave no fewer suspects. */
const ROUNDS = { most: 40, idle: 8 };
/** Few threads collide less often. */
const SMALL_SIZES = [32, 16];
/** More would make `generate.js` hard to read. */
const MOST_REDRAWN = 2048;
const WAIVER = '// assay-allow: out-of-bounds';

/** A fault, with the inputs that may have caused it. */
export interface Doubt extends Fault {
  inputs: string[];
}

export async function doubtsOf({ sketch, faults }: Assessment): Promise<Doubt[]> {
  const all = sketch.operands.filter(isInput).map((one) => operandName(one, sketch));
  const inputsOf = async ({ finding, observation }: Fault): Promise<string[]> => {
    if (finding.code === 'loop-limit') return all;
    const suspects = await captureAsync(observation.suspects);
    return suspects.ok ? [...new Set(suspects.value.get(finding)!.map(({ input }) => input))] : [];
  };
  const doubts: Doubt[] = [];
  for (const fault of faults) doubts.push({ ...fault, inputs: await inputsOf(fault) });
  return doubts.filter(({ inputs }) => inputs.length > 0);
}

function redrawn(sketch: Sketch, suspects: Suspect[], round: number): Sketch {
  return withOperands(sketch, (operand) => {
    const name = operandName(operand, sketch);
    const own = suspects.filter(({ input, element, weight }) => input === name && noise(element, -round) < weight);
    if (!operand.pinned) return undefined;
    return { pinned: new Map([...operand.pinned, ...own.map(({ element }) => [element, round] as const)]) };
  });
}

/** Gives the round that left the fewest suspects. */
async function settled(first: Sketch, observer: Observer): Promise<Sketch> {
  // Only the data changes, so all rounds share these candidates' plans.
  const [model] = problemsFor(first);
  const candidates = model!.variants.map((variant) => model!.candidateOf(variant));
  let best = { sketch: first, round: 0, count: Infinity };
  for (let round = 1, sketch = first; round <= Math.min(ROUNDS.most, best.round + ROUNDS.idle); round++) {
    const found: Suspect[][] = [];
    for (const problem of problemsFor(sketch))
      for (const candidate of candidates)
        found.push(...(await (await observer.observe(problem, candidate)).suspects()).values());
    const suspects = found.flat();
    if (suspects.length < best.count) best = { sketch, round, count: suspects.length };
    sketch = redrawn(sketch, suspects, round);
    const isLong = sketch.operands.some(({ pinned }) => pinned && pinned.size > MOST_REDRAWN);
    if (suspects.length === 0 || isLong || observer.exhausted) break;
  }
  return best.sketch;
}

/** Check moves a float param by a quarter, which can move an index as far as other data would. */
function keptFloats(sketch: Sketch): Change {
  const floats = paramsOf(sketch).filter(({ kind, value }) => kind === 'f32' && value !== 0);
  // An f32 is seldom equal to the number that is written for it.
  const where = floats.map(({ name, value }) => `pow(${name} / ${Number(value.toPrecision(7))} - 1, 2) < 1e-12`);
  return { says: '`where` holds the float params to their values', apply: () => ({ ...sketch, where }) };
}

/** For an index that is in bounds only on data that no trial can find, such as a scene that every ray hits. */
function waivedReads(sketch: Sketch, doubts: Doubt[]): Change[] {
  const reads = doubts.flatMap(({ finding, observation }) =>
    observation.strayReads.includes(finding) && sketch.source.files.has(finding.file) ? finding : [],
  );
  const files = new Map(sketch.source.files);
  for (const { file, line } of reads) {
    const lines = files.get(file)!.split('\n');
    files.set(file, lines.with(line - 1, `${lines[line - 1]} ${WAIVER}`).join('\n'));
  }
  const places = reads.map(({ file, line }) => `${file}:${line}`);
  const says = `No data was found that keeps the reads at ${listed(places)} in bounds, so they have an \`assay-allow\` comment. Remove it once the inputs hold real data`;
  return reads.length > 0 ? [{ says, apply: () => ({ ...sketch, source: { ...sketch.source, files } }) }] : [];
}

/** The least narrowing first. */
export function pinningChanges({ sketch }: Assessment, doubts: Doubt[]): Change[] {
  const pinning = (names: string[], resize?: Change): Change => ({
    says: `${resize ? `${resize.says}. ` : ''}On every case, \`generate\` gives ${listed(names)} data that was found by trial`,
    async apply(observer) {
      const sized = resize
        ? (await assess(await measured(await resize.apply(observer), observer), observer, false)).sketch
        : { ...sketch, fixed: true, where: dimsOf(sketch).length > 0 ? [] : sketch.where };
      const pinned = withOperands(
        sized,
        (one) => names.includes(operandName(one, sized)) && { pinned: one.pinned ?? new Map() },
      );
      const done = await captureAsync(() => settled(pinned, observer));
      return done.ok ? done.value : sketch;
    },
  });
  const suspected = [...new Set(doubts.flatMap(({ inputs }) => inputs))];
  const all = sketch.operands.filter(isInput).map((one) => operandName(one, sketch));
  if (suspected.length === 0) return [];
  const written = doubts.filter(({ generated }) => !generated);
  const isPinned = sketch.operands.some(({ pinned }) => pinned);
  const smaller = written.some(({ finding }) => finding.code === 'race') ? roundSizes(sketch, SMALL_SIZES) : [];
  // Indices that must be both small and distinct are seldom drawn from a wide range.
  const narrower = written.some(({ observation }) => observation.reaches.pastWorkgroup)
    ? commonData(sketch, false).slice(0, 1)
    : [];
  return [
    pinning(suspected),
    ...[...smaller, ...narrower].map((resize) => pinning(suspected, resize)),
    ...(written.length > 0 ? [] : [pinning(all), ...(isPinned ? [keptFloats(sketch)] : [])]),
    ...waivedReads(sketch, doubts),
  ];
}
