// What a thread has computed by one of its steps: the values to stand beside each line, and those of its variables.
import { groupBy } from '../base/maps.ts';
import { plainText } from '../base/text.ts';
import type { Data } from '../simulator/sites.ts';
import { lineOf } from '../verify/sanitizers/findings.ts';
import type { Type } from '../wgsl/sema/types.ts';
import { dataText } from './data.ts';
import { placeOfSite } from './stepping.ts';
import { frameChain, isOnLine, type Followed, type StepFrame, type Line, type ThreadStep } from './steps.ts';

/** About how many characters one value gets beside its line. */
const ROOM = 32;

const NAMING = new Set<ThreadStep['site']['kind']>(['let', 'var', 'parameter', 'assignment']);

/** A later call of a function, or a later iteration of a loop, takes the place of the one before. */
const keyOf = ({ site }: StepFrame): string => (site.kind === 'call' ? site.name : placeOfSite(site));

/** The last step at each place up to `position`, in order, less those of earlier calls and iterations. */
function latestSteps({ earlier, steps }: Followed, position: number): ThreadStep[] {
  const byPlace = new Map<string, ThreadStep>();
  const frames = new Map<string, StepFrame>();
  let last: StepFrame | null = null;
  for (const step of [...earlier, ...steps.slice(0, position + 1)]) {
    byPlace.set(placeOfSite(step.site), step);
    if (step.frame !== last) for (const frame of frameChain((last = step.frame))) frames.set(keyOf(frame), frame);
  }
  const holds = ({ site, frame: own }: ThreadStep): boolean =>
    frameChain(own).every(
      (frame) =>
        frames.get(keyOf(frame)) === frame ||
        // The update in the head of a `for` ends one iteration, and gives the next its counter.
        (frame === own && frame.site.kind === 'iteration' && isOnLine(site.span, frame.site.span)),
    );
  return [...byPlace.values()].filter(holds).sort((a, b) => a.index - b.index);
}

/** A store to memory goes by the cell that it reached, and not by the expression. */
function nameOf({ site, touches }: ThreadStep): string {
  const stored = site.kind === 'assignment' && touches.findLast(({ mode }) => mode !== 'read');
  return stored ? stored.cell : site.name;
}

/** Such as `sum = 6`. It is empty for a step that has nothing to show. */
export function stepText(step: ThreadStep, room = ROOM): string {
  const { site, value, touches } = step;
  const text = value === null ? '' : dataText(value, site.type, room);
  switch (site.kind) {
    case 'iteration':
      return `${site.id < 0 ? `${site.name} = ${text}, ` : ''}iteration ${step.frame!.iteration + 1}`;
    case 'condition':
      return text;
    case 'call':
      return `calls ${site.name}`;
    case 'result':
      return text && `${site.name} gives ${text}`;
    case 'return':
      return `returns ${text}`.trim();
    case 'statement':
      return touches
        .flatMap(({ mode, cell, value, type }) =>
          mode === 'read' || value === null ? [] : `${cell} = ${dataText(value, type, room)}`,
        )
        .join(', ');
    default:
      return text && `${nameOf(step)} = ${text}`;
  }
}

/** What is wrong in a step, in a few words. */
function faultsOf({ touches, faults }: ThreadStep): string[] {
  const strays = touches.filter(({ value }) => value === null).map(({ mode }) => `${mode} out of bounds`);
  return [...new Set([...strays, ...faults.map(() => 'suspect value')])];
}

export interface LineValues extends Line {
  text: string;
  faults: string[];
}

/** Of the steps on one line, a later value of a name replaces an earlier one, and a call's result replaces the call. */
function lineText(steps: ThreadStep[]): string {
  const parts = new Map<string, string>();
  const loop = steps.find(({ site }) => site.kind === 'iteration');
  // The test in the head of a loop is the first on its line.
  const test =
    loop?.site.id !== -1 &&
    loop &&
    steps.filter(({ site }) => site.kind === 'condition').sort((a, b) => a.site.span.column - b.site.span.column)[0];
  for (const step of steps) {
    const { kind, name } = step.site;
    const key = NAMING.has(kind) ? name : kind === 'call' || kind === 'result' ? `${name}()` : placeOfSite(step.site);
    if (step === test) parts.set(key, step.value === false ? 'test fails' : '');
    // The line's own value says enough of a call that has ended.
    else parts.set(key, kind === 'result' && step !== steps.at(-1) ? '' : stepText(step));
  }
  return [...parts.values()].filter(Boolean).join(', ');
}

export function lineValuesAt(thread: Followed, position: number): LineValues[] {
  return [...groupBy(latestSteps(thread, position), ({ site }) => lineOf(site.span)).values()].map((steps) => {
    const { file, line } = steps[0]!.site.span;
    return { file, line, text: lineText(steps), faults: [...new Set(steps.flatMap(faultsOf))] };
  });
}

const callOf = (frame: StepFrame | null): StepFrame | undefined =>
  frameChain(frame).findLast(({ site }) => site.kind === 'call');

/** A name's value, and the step that last changed it. */
export interface NamedValue {
  name: string;
  type: Type | null;
  value: Data;
  step: ThreadStep;
}

/** Those of the function and the iterations that a step is in, as of the steps before `end`. The latest comes last. */
export function variablesAt({ earlier, steps }: Followed, position: number, end = position + 1): NamedValue[] {
  const open = new Set(frameChain(steps[position]!.frame));
  const call = callOf(steps[position]!.frame);
  const isOpen = ({ frame }: ThreadStep): boolean => (!frame || open.has(frame)) && callOf(frame) === call;
  // By declaration, or for what has none here, such as an element of a buffer, by how the assignment names it.
  const latest = new Map<ThreadStep['site'] | string, NamedValue>();
  for (const step of [...earlier, ...steps.slice(0, end)]) {
    const { site, value, whole } = step;
    const { kind, name, type, declaration } = site;
    if (!(NAMING.has(kind) || site.id < 0) || value === null) continue;
    const variable = declaration && latest.get(declaration);
    const all = declaration?.name === name ? value : whole;
    if (variable && all !== null) latest.set(declaration, { ...variable, value: all, step });
    else {
      // A large variable is shown by the parts that were last assigned.
      if (variable) latest.delete(declaration);
      if (
        kind !== 'assignment'
          ? isOpen(step)
          : declaration?.name !== name && (whole === null ? callOf(step.frame) === call : isOpen(step))
      )
        latest.set(kind === 'assignment' ? name : site, { name, type, value, step });
    }
  }
  // A later declaration hides an earlier one.
  const byName = new Map([...latest.values()].map((one) => [one.name, one]));
  return [...byName.values()].sort((a, b) => a.step.index - b.step.index);
}

/** The variables that a step's own text names, as they were just before it. `source` is the text of its file. */
export function usedAt(thread: Followed, position: number, source: string): NamedValue[] {
  const { kind, span, name } = thread.steps[position]!.site;
  if (kind === 'iteration' || kind === 'parameter') return [];
  const lines = plainText(source)
    .split('\n')
    .slice(span.line - 1, span.endLine);
  if (lines.length === 0) return [];
  const text = lines
    .with(-1, lines.at(-1)!.slice(0, span.endColumn - 1))
    .join('\n')
    .slice(span.column - 1);
  // A member is no variable, and what is only given a value is not used.
  const [first, ...words] = text.replace(/\/\/.*|\.\s*\w+|^(let|var)\b/g, ' ').match(/[\p{L}\w]+|\S=|[^\s\w]/gu) ?? [];
  const isTarget = first === name && (kind !== 'assignment' || words[0] === '=');
  const named = new Set(isTarget && kind !== 'condition' ? words : [first, ...words]);
  return variablesAt(thread, position, position)
    .filter((one) => named.has(one.name))
    .reverse();
}
