// The calls of `debug_print` in a trace.
import { withoutVia } from '../../base/diagnostic.ts';
import { MAX_PRINTS } from '../../gpu/allot.ts';
import { EVENT_WORDS, type Printed, type Recording } from '../../gpu/recording.ts';
import type { Print, Sanitized } from '../sanitized.ts';
import { threadOf } from '../sanitizers/threads.ts';

/** With the fewest digits that give the same f32 back. */
function floatText(bits: number): string {
  const value = new Float32Array(Uint32Array.of(bits).buffer)[0]!;
  if (Object.is(value, -0)) return '-0';
  const rounded = (digits: number): number => Number(value.toPrecision(digits));
  let digits = 1;
  while (digits < 9 && Math.fround(rounded(digits)) !== value) digits++;
  return String(rounded(digits));
}

function scalarText(bits: number, scalar: Printed['scalars'][number]): string {
  if (scalar === 'f32' || scalar === 'f16') return floatText(bits);
  return String(scalar === 'bool' ? bits !== 0 : scalar === 'i32' ? bits | 0 : bits);
}

function addRows(recording: Recording, thread: number, rows: Print[]): void {
  const { trace, instrumented, dispatch } = recording;
  for (let at = recording.start(thread), end = recording.end(thread); at < end && rows.length < MAX_PRINTS;) {
    const probe = instrumented.probes[trace[at]!]!;
    const first = at;
    at += EVENT_WORDS * (probe.kind === 'print' ? probe.words : 1);
    if (probe.kind !== 'print' || at > end) continue;
    let taken = 0;
    const values = probe.values.map(({ text, form, scalars }) => {
      const texts = scalars.map((scalar) => scalarText(trace[first + EVENT_WORDS * taken++ + 1]!, scalar));
      return { text, value: form.replaceAll('%', () => texts.shift()!) };
    });
    rows.push({ site: withoutVia(probe.span), dispatch, thread: threadOf(recording.launch, thread), values });
  }
}

export function printsOf(recordings: Recording[]): Sanitized['prints'] {
  const rows: Print[] = [];
  let calls = 0;
  for (const recording of recordings) {
    for (let thread = 0; thread < recording.threads; thread++) {
      const own = recording.count(thread, 'prints');
      if (own > 0) addRows(recording, thread, rows);
      calls += own;
    }
  }
  return { rows, dropped: calls - rows.length };
}
