import { unwrap } from '../base/outcome.ts';
import { engine, project } from '../engine/testing.ts';

/** The report on the `project` of these options. */
export const reported = (options, request = {}) => engine.threads(project(options), { selection: {}, ...request });

export async function traced(options, request = {}) {
  return unwrap((await reported(options, request)).outcome)!;
}

export const range = (count, at = (i) => i) => Array.from({ length: count }, (_, i) => at(i));

/** The addresses that have each mark, in order, by the name of the array. What has none is left out. */
export function marked(trace, footprint) {
  const lists = (marks) =>
    Object.fromEntries(
      Object.entries(marks.of).flatMap(([mark, all]) =>
        all.length > 0 ? [[mark, all.toSorted((a, b) => a - b)]] : [],
      ),
    );
  const named = [...trace.arrays.map(({ name }, i) => [name, footprint.arrays[i]]), ['threads', footprint.threads]];
  return Object.fromEntries(
    named.map(([name, marks]) => [name, lists(marks)]).filter(([, marks]) => Object.keys(marks).length > 0),
  );
}

/** The debugger's report on the `project` of these options. A string is a cell. */
export function debugged(options, aim, request = {}, on = engine) {
  const asked = typeof aim === 'string' || aim === null ? { kind: 'cell', cell: aim } : aim;
  return on.debug(project(options), { selection: {}, aim: asked, workgroup: true, ...request });
}

/** One thread of the first dispatch. */
export async function followed(options, thread, moment) {
  const { threads, diagnostics } = await debugged(options, {
    kind: 'threads',
    threads: [{ dispatch: 0, thread, moment }],
  });
  if (threads.length === 0) throw new Error(JSON.stringify(diagnostics));
  return threads[0];
}

/** The step that a thread was followed to. */
export const momentOf = ({ steps, found }) => steps.find(({ index }) => index === found);

/** One case, in which `x` counts up from 0. */
export const ramp = (len) => ({ cases: [{ dims: { len }, inputs: { x: { iota: 0 } } }] });
