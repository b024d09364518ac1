// What `feed` and `show` need of a case's shapes and dtypes.
import { warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { capture, fail } from '../base/outcome.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import type { Kernel, Play } from '../contract/kernel.ts';
import { isDense } from '../tensor/layout.ts';
import { framesOf } from '../tensor/picture.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import { operandOf } from '../tensor/struct.ts';
import { membersOf } from './members.ts';
import { elementText, sameElement, workloadOf, type Tensor, type Workload } from './workload.ts';

export const MAX_PICTURE_SIDE = 4096;

/** An absent input is left to `checkPlay`. */
function checkPairs({ feed }: Play, { inputs, outputs, key }: Workload): void {
  const text = (one: Tensor): string => `\`${one.name}\` (${elementText(one)}, [${formatShape(one.shape)}])`;
  for (const { output, input, span } of feed) {
    const from = outputs.find(({ name }) => name === output)!;
    const to = inputs.find(({ name }) => name === input)!;
    if (input !== key.absent && (!sameElement(from, to) || String(from.shape) !== String(to.shape)))
      fail('binding', `${text(from)} cannot become ${text(to)}: they need one dtype and shape.`, span);
  }
}

function checkImage({ name, shape, texture }: Tensor, span: Span): void {
  const frames = framesOf(shape, texture);
  const has = `\`${name}\` has the shape [${formatShape(shape)}]`;
  if (!frames || frames.count !== null || shape.length !== (frames.channels > 1 ? 3 : 2)) {
    const forms = '`[h, w]`, `[h, w, 3]`, `[h, w, 4]` or a 2-D texture';
    fail('binding', `${has}, and an image is ${forms}. For positions, write \`show: { points: ${name} }\`.`, span);
  }
  if (Math.max(frames.width, frames.height) > MAX_PICTURE_SIDE)
    fail('launch-limit', `${has}, and a played image has at most ${MAX_PICTURE_SIDE} pixels a side.`, span);
}

function checkPoints({ name, shape, texture }: Tensor, span: Span): void {
  const [, axes = 0] = shape;
  if (!texture && shape.length === 2 && axes >= 2 && axes <= 4 && elementCount(shape) > 0) return;
  const is = texture ? 'is a texture' : `has the shape [${formatShape(shape)}]`;
  fail('binding', `\`${name}\` ${is}, and points are one or more rows of 2 to 4 coordinates.`, span);
}

function checkShown({ show }: Play, { inputs, outputs, key }: Workload): void {
  const operand = operandOf(show.name);
  if (operand === key.absent)
    fail('binding', `\`${operand}\` is absent under these dtypes, so it cannot be shown.`, show.span);
  const members = membersOf([...outputs, ...inputs].find(({ name }) => name === operand)!);
  const shown = members.find(({ name }) => name === show.name);
  if (!shown) {
    const names = members.map(({ name }) => name);
    const choices = didYouMean(show.name, names) || ` The choices are: ${listed(names)}.`;
    fail('binding', `\`${show.name}\` is not an array of numbers.${choices}`, show.span);
  }
  (show.points ? checkPoints : checkImage)(shown, show.span);
}

/** Fails where this case cannot play under this key, whichever variant runs it. */
export function checkPlay(play: Play, workload: Workload): void {
  checkPairs(play, workload);
  for (const { input, span } of play.feed) {
    if (input === workload.key.absent)
      fail('binding', `\`${input}\` is absent under these dtypes, so nothing can feed it.`, span);
    if (!isDense(workload.inputs.find(({ name }) => name === input)!.layout))
      fail('binding', `\`${input}\` is fed, so this case must not give it strides or an offset.`, span);
  }
  checkShown(play, workload);
}

/**
 * An error where no case can play. A case that is one row, or strided, may be there only to test the kernel, so beside
 * one that plays the only warning is for an output that cannot become its input.
 */
export function playMistakesOf(kernel: Kernel): Diagnostic[] {
  const { play, cases, keys } = kernel;
  if (!play || play.diagnostics.length > 0) return [];
  const workloads = cases
    .flatMap((one) => keys.map((key) => capture(() => workloadOf(kernel, one, key))))
    .flatMap((workload) => (workload.ok ? workload.value : []));
  const mistakesUnder = (check: typeof checkPlay): Diagnostic[] =>
    workloads.flatMap((workload) => {
      const checked = capture(() => check(play, workload));
      return checked.ok ? [] : checked.diagnostics[0]!;
    });
  const mistakes = mistakesUnder(checkPlay);
  if (mistakes.length === workloads.length) return mistakes.slice(0, 1);
  const [unfed] = mistakesUnder(checkPairs);
  return unfed ? [warning(unfed.code, `Not every case can play. ${unfed.message}`, unfed)] : [];
}
