import fc from 'fast-check';
import { strToU8 } from 'fflate';
import { expect, test } from 'vitest';
import { MAX_TIMES } from './extras.ts';
import { decodeLink, encodeLink, linkMistake } from './link.ts';
import { unpackPayload } from './payload.ts';

// Links like this one are in people's mail. It must always open: never regenerate it.
const FROZEN =
  'https://example.org/assay/#assay=1.370.dZC9bsMwDIT3PEXAqQWEIP-DH6Bdiq4dggysLTtEZMmQZButoXfvye7SAlkM3-F4_KiJajE6UHGZqON4o4K4qjZjEwwpCvKtqdgd0lXRIHqkYsn_TXVstYH15kbtdQXnrv1iIQVZcsgjhn2jIav41eWVtjcmKYrSim2gJ8S5i9ojawephNfcdqjMJK6OI-O3qNkErejTi66piL6HQMXvDf82D-yFbYQO0nYAfwhzoZfDHjp_cW3pbC0N7At9vJI6H68wF9IMWhpX3tEyL46gxGSrQWzf0bXbn7abkyLjxkVut4pu0txmdcgqYGZ-990et3As8fLnoyKvgzN9FLcUZRD2GXg-O6VrSqvarlsW-_S8ntLqBw.a5306959';
const project = new Map([['add.wgsl', 'fn main() {}\n']]);
const view = { file: 'add.wgsl', panel: 'Lowered', kernel: 'add', case: 'large', dtypes: null };
const timing = {
  clock: 'timestamp',
  medianNs: 1250.5,
  lowNs: 1200,
  highNs: 1300,
  samples: 12,
  batch: 64,
  resolutionNs: 1,
  coarse: false,
};
const time = { kernel: 'add', variant: 'simple', case: 'large', dtypes: ['F32', 'F32'], config: [['WG', 64]], timing };
const timings = { adapter: 'nvidia ampere', software: false, brief: true, times: [time] };

/** As a stranger may write it, past the writer's own checks. */
const forged = (extras: object) =>
  unpackPayload(strToU8(`${JSON.stringify({ files: [{ path: 'add.wgsl', size: 13 }], ...extras })}\nfn main() {}\n`));

test('a link with a view and timings opens', () => {
  expect(decodeLink(FROZEN)).toEqual({ ok: true, project, view, timings });
});

test('a project’s name comes back, unless it is no line of text', () => {
  expect(decodeLink(encodeLink(project, '', { name: 'Zoë, 第1周' }))).toEqual({
    ok: true,
    project,
    name: 'Zoë, 第1周',
  });
  for (const name of [7, '', 'a\u202eb', 'a'.repeat(81)]) expect(forged({ name })).toEqual({ ok: true, project });
});

test('every view and timing within the rules comes back', () => {
  const name = fc.stringMatching(/^[a-zé✓<>|`"\\ [\]=_]{1,20}$/);
  const dtypes = fc.array(fc.constantFrom('F32', 'F16', 'U32'));
  const views = fc.record(
    { file: name, panel: name, kernel: name, case: fc.option(name), dtypes: fc.option(dtypes) },
    { requiredKeys: [] },
  );
  const times = fc.record({
    kernel: name,
    variant: name,
    case: name,
    dtypes,
    config: fc.array(fc.tuple(name, fc.integer())),
    timing: fc.double({ min: 0, max: 1e13, noNaN: true }).map((medianNs) => ({ ...timing, medianNs })),
  });
  const sent = fc.record({
    adapter: name,
    software: fc.boolean(),
    brief: fc.boolean(),
    times: fc.array(times, { minLength: 1 }),
  });
  const roundTrip = fc.property(views, sent, (view, timings) => {
    expect(decodeLink(encodeLink(project, '', { view, timings }))).toEqual({ ok: true, project, view, timings });
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 100 });
});

test('whatever stands in any field, the files open, and what is kept keeps the rules', () => {
  const junk = fc.jsonValue();
  const spoilt = (sound: object) =>
    fc.oneof(
      junk,
      fc.tuple(fc.constantFrom(...Object.keys(sound)), junk).map(([key, value]) => ({ ...sound, [key]: value })),
    );
  const times = fc.array(
    fc.oneof(
      spoilt(time),
      spoilt(timing).map((timing) => ({ ...time, timing })),
    ),
  );
  const opens = fc.property(
    spoilt(view),
    fc.oneof(
      spoilt(timings),
      times.map((times) => ({ ...timings, times })),
    ),
    (view, timings) => {
      const opened = forged({ view, timings });
      expect(opened).toMatchObject({ ok: true, project });
      expect(decodeLink(encodeLink(project, '', opened))).toEqual(opened);
      for (const { variant, timing } of opened.timings?.times ?? []) {
        expect(variant).toBeTypeOf('string');
        expect(timing.medianNs).toBeGreaterThanOrEqual(0);
      }
    },
  );
  fc.assert(opens, { seed: 1, numRuns: 300 });
});

test.each([
  [
    'a view keeps its sound fields',
    { view: { ...view, file: 7, case: 'x'.repeat(256) } },
    { view: { panel: 'Lowered', kernel: 'add', dtypes: null } },
  ],
  ['a long key is left out', { view: { dtypes: Array(65).fill('F32') } }, { view: {} }],
  [
    'a negative time is left out alone',
    { timings: { ...timings, times: [{ ...time, timing: { ...timing, medianNs: -1 } }, time] } },
    { timings },
  ],
  ['an adapter may not turn the text around it', { view, timings: { ...timings, adapter: 'gpu\u202e' } }, { view }],
  ['an adapter’s name is short', { timings: { ...timings, adapter: 'x'.repeat(81) } }, {}],
  [
    'times are counted',
    { timings: { ...timings, times: Array(5000).fill(time) } },
    { timings: { ...timings, times: Array(MAX_TIMES).fill(time) } },
  ],
])('%s', (_, extras, kept) => {
  expect(forged(extras)).toEqual({ ok: true, project, ...kept });
});

test('no link is made whose first line a reader would refuse', () => {
  const files = new Map(Array.from({ length: 2000 }, (_, i) => [`${i}${'✓'.repeat(245)}.js`, '']));
  const long = { ...time, config: Array(32).fill(['✓'.repeat(64), 1]) };
  expect(linkMistake(files)).toBeUndefined();
  expect(linkMistake(files, { timings: { ...timings, times: Array(MAX_TIMES).fill(long) } })).toMatch(
    /take over 2 MiB/,
  );
});
