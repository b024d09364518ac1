// The WGSL that probes call, and the trace that it shares with the host: a row of u32s for each dispatch.
//
// Each thread has a stretch of the trace to itself. So a probe is a plain store, which compiles quickly and can go to a
// texture too, and the events need no thread id and are in program order. A thread counts what did not fit, and the
// host can then run the same pipeline again with the right room.
import type { SanitizerBuild } from './probes.ts';

/** What a thread records: faults alone, also what can race, or also what only moves bytes. */
export const LEVEL = { faults: 0, races: 1, bytes: 2 } as const;

/** The workgroups along x and y, then the length of each extent. A row for each thread follows, and then the events. */
export const HEADER = { x: 0, y: 1, extents: 2 };
/** What a thread finds in its row. `start` and `end` count words, and `quota` calls of `debug_print`. */
export const GIVEN = { start: 0, end: 1, level: 2, quota: 3 };
/** What it leaves there: where its events would have ended, how many of each kind it met, and its calls. */
export const LEFT = { end: 0, faults: 1, races: 2, bytes: 3, prints: 4 };
export const ROW_WORDS = 5;
/** The probe, and its word. */
export const EVENT_WORDS = 2;
export const TEXTURE_WIDTH = 4096;
/** In one shader, with its calls written out. The time to compile grows faster than their number. */
export const MAX_PROBES = { software: 600, hardware: 4000 };

/** The predeclared names that instrumented code relies on. */
export const RELIED_ON = new Set(
  'array bitcast bool f32 i32 u32 max min vec2 vec3u vec4 storage private read_write textureLoad textureStore texture_storage_2d r32uint'.split(
    ' ',
  ),
);

/** A texture holds the trace for a kernel that leaves no storage buffer binding free. */
export type Medium = 'buffer' | 'texture';

function mediumText({ prefix: p, slot }: SanitizerBuild, medium: Medium): string {
  const at = `@group(${slot.group}) @binding(${slot.binding})`;
  const texel = `vec2(word % ${TEXTURE_WIDTH}u, word / ${TEXTURE_WIDTH}u)`;
  return medium === 'buffer'
    ? `${at} var<storage, read_write> ${p}trace: array<u32>;
      fn ${p}get(word: u32) -> u32 { return ${p}trace[word]; }
      fn ${p}set(word: u32, to: u32) { ${p}trace[word] = to; }`
    : `${at} var ${p}trace: texture_storage_2d<r32uint, read_write>;
      fn ${p}get(word: u32) -> u32 { return textureLoad(${p}trace, ${texel}).x; }
      fn ${p}set(word: u32, to: u32) { textureStore(${p}trace, ${texel}, vec4(to)); }`;
}

/**
 * `note_KIND` records a probe, and `index_KIND` an index, which it gives back as it came, so that it is no less uniform
 * than it was. The kinds are `faults`, `races` and `bytes`, by the level that keeps it, and `always`.
 */
export function runtimeText(instrumented: SanitizerBuild, medium: Medium, [x, y, z]: number[]): string {
  const { prefix: p, extents } = instrumented;
  const lengths = extents.map((_, i) => `length${i}`);
  // Each load and store takes as long to compile as a probe, so none is spent on prints that are not there.
  const prints = instrumented.probes.some(({ kind }) => kind === 'print');
  const isNeeded = ([name]: [string, number]): boolean => prints || (name !== 'quota' && name !== 'prints');
  const [given, left] = [Object.entries(GIVEN).filter(isNeeded), Object.entries(LEFT).filter(isNeeded)];
  const state = ['row', 'at', 'end', 'level', 'quota', 'faults', 'races', 'bytes', 'prints', ...lengths];
  const index = (kind: string, body: string): string =>
    `fn ${p}index_${kind}(probe: u32, at: u32, length: u32) -> u32 { ${body} return at; }`;
  const leveled = (['races', 'bytes'] as const).map((kind) => {
    const wanted = `(${p}level >= ${LEVEL[kind]}u)`;
    return `fn ${p}note_${kind}(probe: u32) { ${p}${kind}++; ${p}put(probe, 0u, ${wanted}); }
      ${index(kind, `${p}${kind}++; ${p}faults += u32(at >= length); ${p}put(probe, at, ${wanted} | (at >= length));`)}`;
  });
  return `${mediumText(instrumented, medium)}
    ${state.map((name) => `var<private> ${p}${name}: u32;`).join('\n')}
    fn ${p}put(probe: u32, word: u32, wanted: bool) {
      let at = min(${p}at, ${p}end);
      ${p}set(at, probe);
      ${p}set(at + 1u, word);
      ${p}at += u32(wanted) * ${EVENT_WORDS}u;
    }
    fn ${p}fault(probe: u32, word: u32, found: bool) { ${p}faults += u32(found); ${p}put(probe, word, found); }
    fn ${p}note_always(probe: u32) { ${p}fault(probe, 0u, true); }
    ${index('always', `${p}fault(probe, at, true);`)}
    ${index('faults', `${p}fault(probe, at, at >= length);`)}
    ${leveled.join('\n')}
    fn ${p}print(probe: u32, word: u32) { ${p}put(probe, word, ${p}prints <= ${p}quota); }
    fn ${p}begin(id: vec3u) {
      let size = vec3u(${x}, ${y}, ${z});
      let group = id / size;
      let local = id % size;
      let before = group.x + ${p}get(${HEADER.x}u) * (group.y + ${p}get(${HEADER.y}u) * group.z);
      let thread = local.x + size.x * (local.y + size.y * (local.z + size.z * before));
      ${p}row = ${HEADER.extents + extents.length}u + ${ROW_WORDS}u * thread;
      ${given.map(([name, word]) => `${p}${name === 'start' ? 'at' : name} = ${p}get(${p}row + ${word}u);`).join('\n')}
      ${lengths.map((name, i) => `${p}${name} = ${p}get(${HEADER.extents + i}u);`).join('\n')}
    }
    fn ${p}finish() {
      ${left.map(([name, word]) => `${p}set(${p}row + ${word}u, ${p}${name === 'end' ? 'at' : name});`).join('\n')}
    }`;
}
