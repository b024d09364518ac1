// Moves sliders. An edit would put off the run until the dragging paused, so here each value is written, run and drawn in
// turn, and of the values that came meanwhile only the last is kept.
import type { Turning } from '../../inputs/sliders.ts';
import { keyOf } from '../../verify/result.ts';
import { writeFile } from '../files/actions.ts';
import { draw } from '../heatmap/drawn.ts';
import { faultText } from '../session/page.ts';
import { choose } from '../session/runs.ts';
import { core } from '../session/scheduler.ts';
import { update, useSession, watchSession } from '../session/store.ts';
import { currentRow } from '../session/variant.ts';
import { chosenKernel, singleSelectionOf } from '../worker/outline.ts';

export interface Sliders {
  /** Values that the worker's list of sliders may not show yet. */
  held: Record<string, number>;
  moving: boolean;
  note: string;
}

/** How long a slow run may hold up the next value. */
const PATIENCE_MS = 3000;

const pending = new Map<string, Turning>();

/** Set while a move itself chooses the case, whose name it may have changed. */
let renaming = false;

watchSession({
  onOpen: () => pending.clear(),
  onChange(now, before) {
    if (now.choice === before.choice || renaming) return;
    // A value that still waits was meant for the case before, and must not be written into this one.
    pending.clear();
    update('sliders', { held: {} });
  },
});

function verdictOrEnd(): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      stop();
      resolve();
    };
    const timer = setTimeout(end, PATIENCE_MS);
    const stop = useSession.subscribe((state) => (state.phase !== 'running' || currentRow(state)) && end());
    if (useSession.getState().phase !== 'running') end();
  });
}

/** Runs the case under its new name. The list of cases and the rows take that name at once, so that nothing jumps. */
function chooseMoved(to: string): void {
  const { outline, choice, rows } = useSession.getState();
  const kernels = outline?.kernels ?? [];
  const kernel = chosenKernel(kernels, choice);
  const from = singleSelectionOf(kernels, choice).case;
  if (outline && kernel && !kernel.cases.includes(to)) {
    const renamed = { ...kernel, cases: kernel.cases.map((name) => (name === from ? to : name)) };
    useSession.setState({ outline: { ...outline, kernels: kernels.map((one) => (one === kernel ? renamed : one)) } });
  }
  renaming = true;
  choose({ case: to });
  renaming = false;
  const kept = rows.filter(({ result }) => result.case === from);
  const results = kept.map(({ result }) => ({ ...result, case: to }));
  useSession.setState({ rows: results.map((result, i) => ({ key: keyOf(result), result, run: kept[i]!.run })) });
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
  chooseMoved(edit.value.case);
  await verdictOrEnd();
  const row = currentRow(useSession.getState());
  if (row) await draw(row);
}

async function drain(): Promise<void> {
  update('sliders', { moving: true });
  try {
    while (pending.size > 0) await apply([...pending.values()][0]!);
  } catch (thrown) {
    pending.clear();
    update('sliders', { note: faultText(thrown) });
  }
  update('sliders', { moving: false });
}

export function requestSliderMove(turning: Turning): void {
  pending.set(turning.name, turning);
  update('sliders', ({ held }) => ({ held: { ...held, [turning.name]: turning.value } }));
  if (!useSession.getState().sliders.moving) void drain();
}
