// Moves sliders. An edit would put off the run until the dragging paused, so here each value is written, run and drawn in
// turn, and of the values that came meanwhile only the last is kept.
import type { Turning } from '../../inputs/sliders.ts';
import { subjectOf } from '../../verify/result.ts';
import { writeFile } from '../files/actions.ts';
import type { Drawn } from '../heatmap/Drawing.tsx';
import { causeOf } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { core } from '../session/scheduler.ts';
import { isStale } from '../session/stale.ts';
import { focusedRow, update, useSession, watchSession, type Row, type Session } from '../session/store.ts';
import { chosenKernel, singleSelectionOf } from '../worker/outline.ts';

export interface Sliders {
  /** Values that the worker's list of sliders may not show yet. */
  held: Record<string, number>;
  moving: boolean;
  note: string;
  /** The outputs last fetched. They stay while the next are made. */
  drawn: (Drawn & Pick<Row, 'key' | 'run'>) | null;
}

/** How long a slow run may hold up the next value. */
const PATIENCE_MS = 3000;

const pending = new Map<string, Turning>();

/** Set while a move itself chooses the case, whose name it may have changed. */
let renaming = false;

const NOT_FETCHING = { key: '', run: -1 };
let fetching: Pick<Row, 'key' | 'run'> & { done?: Promise<void> } = NOT_FETCHING;

watchSession({
  onOpen() {
    pending.clear();
    fetching = NOT_FETCHING;
  },
  onChange(now, before) {
    if (now.choice === before.choice || renaming) return;
    // A value that still waits was meant for the case before, and must not be written into this one.
    pending.clear();
    update('sliders', { held: {} });
  },
});

/** The result to draw: of the text as it is now, and of the variant that was drawn before, if that has come. */
export function liveRow(session: Session): Row | undefined {
  const { rows, phase, outline, choice, sliders, focus } = session;
  const { case: name, dtypes } = singleSelectionOf(outline?.kernels ?? [], choice);
  const fresh = rows.filter(
    (row) => !isStale(row, session) && row.result.case === name && String(row.result.dtypes) === String(dtypes),
  );
  const variant = sliders.drawn?.subject.variant;
  const row = focusedRow(fresh, focus.picked, variant ? [variant] : []);
  return !variant || phase !== 'running' || fresh.some(({ result }) => result.variant === variant) ? row : undefined;
}

export async function draw({ key, run }: Pick<Row, 'key' | 'run'>): Promise<void> {
  if (fetching.key !== key || fetching.run !== run) {
    const subject = subjectOf(key);
    const { closed } = useSession.getState();
    const done = core()
      .outputs(subject)
      .then((views) => {
        if (views && !closed.aborted) update('sliders', { drawn: { subject, views, key, run } });
      });
    fetching = { key, run, done };
  }
  await fetching.done;
}

function verdictOrEnd(): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      stop();
      resolve();
    };
    const timer = setTimeout(end, PATIENCE_MS);
    const stop = useSession.subscribe((state) => (state.phase !== 'running' || liveRow(state)) && end());
    if (useSession.getState().phase !== 'running') end();
  });
}

/** So that the list of cases does not fall back on its first while the new name is on its way. */
function rename(to: string): void {
  useSession.setState(({ outline, choice }) => {
    const kernel = chosenKernel(outline?.kernels ?? [], choice);
    if (!outline || !kernel || kernel.cases.includes(to)) return {};
    const from = singleSelectionOf(outline.kernels, choice).case;
    const renamed = { ...kernel, cases: kernel.cases.map((name) => (name === from ? to : name)) };
    return { outline: { ...outline, kernels: outline.kernels.map((one) => (one === kernel ? renamed : one)) } };
  });
}

async function apply(turning: Turning): Promise<void> {
  const { name } = turning;
  const { project, choice } = useSession.getState();
  const edit = await core().moveSlider(choice, turning);
  // Something else changed the text or the case meanwhile, which this would write over.
  if (useSession.getState().project !== project || useSession.getState().choice !== choice) return;
  if (pending.get(name) === turning) pending.delete(name);
  const note = edit.ok ? edit.value.notes.join(' ') : edit.diagnostics[0]!.message;
  const held = { ...useSession.getState().sliders.held };
  if (!pending.has(name) && edit.ok) held[name] = edit.value.value;
  else if (!pending.has(name)) delete held[name];
  update('sliders', { note, held });
  if (!edit.ok || edit.value.files.length === 0) return;
  for (const [path, content] of edit.value.files) writeFile(path, content);
  rename(edit.value.case);
  renaming = true;
  choose({ case: edit.value.case });
  renaming = false;
  await verdictOrEnd();
  const row = liveRow(useSession.getState());
  if (row) await draw(row);
}

async function drain(): Promise<void> {
  update('sliders', { moving: true });
  try {
    while (pending.size > 0) await apply([...pending.values()][0]!);
  } catch (thrown) {
    pending.clear();
    update('sliders', { note: `A fault in Assay itself (${causeOf(thrown)}).` });
  }
  update('sliders', { moving: false });
}

export function requestSliderMove(turning: Turning): void {
  pending.set(turning.name, turning);
  update('sliders', ({ held }) => ({ held: { ...held, [turning.name]: turning.value } }));
  if (!useSession.getState().sliders.moving) void drain();
}
