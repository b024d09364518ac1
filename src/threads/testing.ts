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
