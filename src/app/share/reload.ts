// A browser tab comes back to its place in the project after a reload.
import * as z from 'zod/mini';
import { soundExtras } from '../../share/extras.ts';
import { readSetting, writeSetting } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import { currentView, restoreView } from './view.ts';

const KEY = 'assay.view';

const TEXTS = z.record(z.string(), z.string());

const STORED_VIEW = z.object({
  version: z.literal(1),
  view: z.unknown(),
  operand: z.nullable(z.string()),
  /** The registry's query. */
  op: z.nullable(z.object({ kind: z.enum(['primitive', 'fused']), op: z.string() })),
  form: z.object({
    dtypes: z.array(z.string()),
    without: z.array(z.string()),
    dims: z.string(),
    layouts: TEXTS,
    shapes: TEXTS,
    bitStable: z.boolean(),
    maxUlp: z.string(),
    maxRelative: z.string(),
    maxAbsolute: z.string(),
  }),
});

function readStored(): z.infer<typeof STORED_VIEW> | undefined {
  try {
    return STORED_VIEW.parse(JSON.parse(readSetting(KEY, 'sessionStorage') ?? ''));
  } catch {
    return undefined;
  }
}

function store(): void {
  const { id, choice, focus, layout, browsing } = useSession.getState();
  if (id === 0) return;
  // The choice itself, since a typo may be hiding what it names.
  const view = { ...currentView(), ...choice, variant: focus.variant ?? undefined };
  const stored = { version: 1, view, operand: layout.operand, op: browsing.op, form: browsing.form };
  writeSetting(KEY, JSON.stringify(stored), 'sessionStorage');
}

/** Returns what is to be called as each project opens. That says whether it restored the view, as only the first can. */
export function keepViewThroughReloads(): () => boolean {
  // A page that is loaded afresh has no state in its history entry, and may well be of another project.
  let stored = history.state === null ? undefined : readStored();
  // A phone may discard a hidden tab with no further event.
  document.addEventListener('visibilitychange', store);
  addEventListener('pagehide', store);
  return () => {
    if (!stored) return false;
    const { view, operand, op, form } = stored;
    stored = undefined;
    update('layout', { operand });
    update('browsing', { op, form });
    restoreView(soundExtras({ view }).view ?? {});
    return true;
  };
}
