// Turns knobs. An edit would put off the run until the dragging paused, so here each value is written, run and drawn in
// turn, and of the values that came meanwhile only the last is kept.
import { create } from 'zustand';
import { subjectOf } from '../../engine/result.ts';
import type { Turning } from '../../inputs/sliders.ts';
import { writeFile } from '../files/actions.ts';
import type { Drawn } from '../heatmap/Drawing.tsx';
import { causeOf } from '../notices/store.ts';
import { focusedRow, useFocus } from '../results/focus.ts';
import { choose, core } from '../runs/runner.ts';
import { useRun, type Row, type RunState } from '../runs/store.ts';
import { chosenKernel, singleSelectionOf } from '../worker/outline.ts';
import { useWorkspace } from '../workspace/store.ts';

interface Live {
  /** Values that the worker's list of knobs may not show yet. */
  held: Record<string, number>;
  turning: boolean;
  note: string;
  /** The outputs last fetched. They stay while the next are made. */
  drawn: (Drawn & Pick<Row, 'key' | 'run'>) | null;
}

const FRESH = { held: {}, note: '', drawn: null };
export const useLive = create<Live>(() => ({ ...FRESH, turning: false }));

/** How long a slow run may hold up the next value. */
const PATIENCE_MS = 3000;

const pending = new Map<string, Turning>();

useWorkspace.subscribe((now, before) => {
  if (now.opening === before.opening) return;
  pending.clear();
  useLive.setState(FRESH);
});

/** Set while a turn itself chooses the case, whose name it may have changed. */
let renaming = false;

// A value that still waits was meant for the case before, and must not be written into this one.
useRun.subscribe((now, before) => {
  if (now.choice === before.choice || renaming) return;
  pending.clear();
  useLive.setState({ held: {} });
});

/** The result to draw: of the text as it is now, and of the variant that was drawn before, if that has come. */
export function liveRow({ rows, run, phase, outline, choice }: RunState): Row | undefined {
  const { case: name, dtypes } = singleSelectionOf(outline?.kernels ?? [], choice);
  const fresh = rows.filter(
    (row) => row.run === run && row.result.case === name && String(row.result.dtypes) === String(dtypes),
  );
  const variant = useLive.getState().drawn?.subject.variant;
  const row = focusedRow(fresh, useFocus.getState().picked, variant ? [variant] : []);
  return !variant || phase !== 'running' || fresh.some(({ result }) => result.variant === variant) ? row : undefined;
}

let fetching: Pick<Row, 'key' | 'run'> & { done?: Promise<void> } = { key: '', run: -1 };

export async function draw({ key, run }: Pick<Row, 'key' | 'run'>): Promise<void> {
  if (fetching.key !== key || fetching.run !== run) {
    const [subject, { opening }] = [subjectOf(key), useWorkspace.getState()];
    const done = core()
      .outputs(subject)
      .then((views) => {
        if (views && useWorkspace.getState().opening === opening)
          useLive.setState({ drawn: { subject, views, key, run } });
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
    const stop = useRun.subscribe((state) => (state.phase !== 'running' || liveRow(state)) && end());
    if (useRun.getState().phase !== 'running') end();
  });
}

/** So that the list of cases does not fall back on its first while the new name is on its way. */
function rename(to: string): void {
  useRun.setState(({ outline, choice }) => {
    const kernel = chosenKernel(outline?.kernels ?? [], choice);
    if (!outline || !kernel || kernel.cases.includes(to)) return {};
    const from = singleSelectionOf(outline.kernels, choice).case;
    const renamed = { ...kernel, cases: kernel.cases.map((name) => (name === from ? to : name)) };
    return { outline: { ...outline, kernels: outline.kernels.map((one) => (one === kernel ? renamed : one)) } };
  });
}

async function apply(turning: Turning): Promise<void> {
  const { name } = turning;
  const [{ project }, { choice }] = [useWorkspace.getState(), useRun.getState()];
  const edit = await core().moveSlider(choice, turning);
  // Something else changed the text or the case meanwhile, which this would write over.
  if (useWorkspace.getState().project !== project || useRun.getState().choice !== choice) return;
  if (pending.get(name) === turning) pending.delete(name);
  const note = edit.ok ? edit.value.notes.join(' ') : edit.diagnostics[0]!.message;
  const held = { ...useLive.getState().held };
  if (!pending.has(name) && edit.ok) held[name] = edit.value.value;
  else if (!pending.has(name)) delete held[name];
  useLive.setState({ note, held });
  if (!edit.ok || edit.value.files.length === 0) return;
  for (const [path, content] of edit.value.files) writeFile(path, content);
  rename(edit.value.case);
  renaming = true;
  choose({ case: edit.value.case });
  renaming = false;
  await verdictOrEnd();
  const row = liveRow(useRun.getState());
  if (row) await draw(row);
}

async function drain(): Promise<void> {
  useLive.setState({ turning: true });
  try {
    while (pending.size > 0) await apply([...pending.values()][0]!);
  } catch (thrown) {
    pending.clear();
    useLive.setState({ note: `A fault in Assay itself (${causeOf(thrown)}).` });
  }
  useLive.setState({ turning: false });
}

export function moveSlider(turning: Turning): void {
  pending.set(turning.name, turning);
  useLive.setState(({ held }) => ({ held: { ...held, [turning.name]: turning.value } }));
  if (!useLive.getState().turning) void drain();
}
