// Where each of the debugger's commands leads, among the kept steps of one thread. A position is an index into those.
import type { Span } from '../base/diagnostic.ts';
import { getOrInsert } from '../base/maps.ts';
import type { StepSite } from '../simulator/sites.ts';
import { placeOf } from '../verify/sanitizers/findings.ts';
import {
  frameChain,
  isOnLine,
  stepPath,
  type Followed,
  type StepFrame,
  type Line,
  type Moment,
  type ThreadStep,
} from './steps.ts';

/** A position, or a moment to simulate again for, or null where there is nowhere to go. */
export type Destination = number | Moment | null;

export type StepCommand = 'over' | 'into' | 'out' | 'back' | 'back-into' | 'continue' | 'reverse';

const depthOf = ({ frame }: ThreadStep): number => frame?.depth ?? 0;

const places = new WeakMap<StepSite, string>();

/** The same for each unrolled or generic copy of a site. */
export function placeOfSite(site: StepSite): string {
  if (!places.has(site)) places.set(site, `${site.kind} ${placeOf(site.span)}`);
  return places.get(site)!;
}

/** The step with this index among all of the thread's. */
export function stepAt({ steps, count }: Followed, index: number): Destination {
  if (index < 0 || index >= count) return null;
  const position = index - steps[0]!.index;
  return position >= 0 && position < steps.length ? position : { kind: 'step', index };
}

/** The first step in that direction for which `stops` holds, or else the one past those that are kept, or the last. */
function seek(
  thread: Followed,
  from: number,
  by: 1 | -1,
  stops: (step: ThreadStep, at: number) => boolean,
): Destination {
  const { steps } = thread;
  let at = from + by;
  for (; at >= 0 && at < steps.length; at += by) if (stops(steps[at]!, at)) return at;
  return stepAt(thread, steps[0]!.index + at) ?? (at - by === from ? null : at - by);
}

/** A line with several steps, such as the head of a `for`, stops once each time that the thread comes to it. */
function breaksAt(steps: ThreadStep[], at: number, breakpoints: Line[]): boolean {
  const { site } = steps[at]!;
  if (site.kind === 'result' || !breakpoints.some((line) => isOnLine(site.span, line))) return false;
  const next = steps[at + 1]?.site;
  if (!next || !isOnLine(next.span, site.span)) return true;
  // A loop that is all on one line stops in each iteration.
  return next.kind === 'iteration' && next.span.endLine === next.span.line;
}

function toBreakpoint(thread: Followed, from: number, by: 1 | -1, breakpoints: Line[]): Destination {
  const { steps, earlier, count } = thread;
  const found = seek(thread, from, by, (_, at) => breaksAt(steps, at, breakpoints));
  if (found === null || typeof found === 'number') return found;
  if (by === 1 && breakpoints.length > 0) return { kind: 'lines', lines: breakpoints, after: steps.at(-1)!.index };
  const last = earlier.findLast(({ site }) => breakpoints.some((line) => isOnLine(site.span, line)));
  return { kind: 'step', index: by === 1 ? count - 1 : (last?.index ?? 0) };
}

export function destinationOf(thread: Followed, from: number, command: StepCommand, breakpoints: Line[]): Destination {
  const { steps } = thread;
  const depth = depthOf(steps[from]!);
  const isLevel = (step: ThreadStep): boolean => depthOf(step) <= depth && step.site.kind !== 'result';
  switch (command) {
    case 'into':
      return seek(thread, from, 1, () => true);
    case 'back-into':
      return seek(thread, from, -1, () => true);
    case 'over':
      return seek(thread, from, 1, isLevel);
    case 'back':
      return seek(thread, from, -1, isLevel);
    case 'out':
      return depth === 0 ? null : seek(thread, from, 1, (step) => depthOf(step) < depth);
    case 'continue':
      return toBreakpoint(thread, from, 1, breakpoints);
    case 'reverse':
      return toBreakpoint(thread, from, -1, breakpoints);
  }
}

/** One execution of a loop. */
export interface LoopRun {
  span: Span;
  /** The iteration that the thread is in, or else its last. */
  current: StepFrame;
  /** By iteration, for those that are kept: the position to go to. */
  positions: Map<number, number>;
  /** Its iterations up to the last that is kept, and whether it may go on past that. */
  count: number;
  cut: boolean;
}

/** Whether two frames are iterations of one execution of one loop. */
function areOfOneLoop(a: StepFrame, b: StepFrame): boolean {
  return a.parent === b.parent && a.site.kind === 'iteration' && placeOfSite(a.site) === placeOfSite(b.site);
}

/** The step that is most like `like` in each iteration: the same one, or else the last in the text. */
function positionsIn(steps: ThreadStep[], current: StepFrame, like: ThreadStep): Map<number, number> {
  const level = frameChain(current).length;
  const inner = (step: ThreadStep): string =>
    String(frameChain(step.frame).flatMap(({ iteration }, i) => (i < level ? [] : iteration)));
  const wanted = inner(like);
  const iterations = new Map<StepFrame | null, StepFrame | undefined>();
  const best = new Map<number, { at: number; rank: number[] }>();
  steps.forEach((step, at) => {
    const { frame, site } = step;
    const own = getOrInsert(iterations, frame, () => frameChain(frame)[level - 1]);
    if (!own || !areOfOneLoop(own, current)) return;
    const likeness = placeOfSite(site) !== placeOfSite(like.site) ? 0 : inner(step) === wanted ? 2 : 1;
    const rank = [likeness, -depthOf(step), site.span.line, site.span.column, at];
    const held = best.get(own.iteration)?.rank;
    if (!held || rank.map((part, i) => part - held[i]!).find(Boolean)! > 0) best.set(own.iteration, { at, rank });
  });
  return new Map([...best].map(([iteration, { at }]) => [iteration, at]));
}

/** The loops that a step is in, outermost first, and then the last one that ended before it in its own frame. */
export function loopsAt({ steps, count }: Followed, position: number): LoopRun[] {
  const step = steps[position]!;
  const around = frameChain(step.frame);
  let ended: StepFrame | undefined;
  for (let at = position - 1; at >= 0 && !ended; at--) {
    const frames = frameChain(steps[at]!.frame);
    if ((frames[around.length - 1] ?? null) !== step.frame) break;
    if (frames[around.length]?.site.kind === 'iteration') ended = frames[around.length];
  }
  const last = steps.at(-1)!;
  const unfinished = last.index < count - 1 ? frameChain(last.frame) : [];
  return [...around, ...(ended ? [ended] : [])]
    .filter(({ site }) => site.kind === 'iteration')
    .map((current) => {
      const positions = positionsIn(steps, current, step);
      const cut = unfinished.some((frame) => areOfOneLoop(frame, current));
      return { span: current.site.span, current, positions, count: [...positions.keys()].at(-1)! + 1, cut };
    });
}

/** An iteration of an unrolled loop that is not kept cannot be asked for. */
export function iterationAt({ current, positions }: LoopRun, iteration: number): Destination {
  const { site } = current;
  if (positions.has(iteration) || site.id < 0) return positions.get(iteration) ?? null;
  return { kind: 'path', path: stepPath({ site, frame: { ...current, iteration } }) };
}
