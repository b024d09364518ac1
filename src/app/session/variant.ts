// The one chosen variant, which every tab shows. It is kept by name, so it outlasts a typo that hides it.
import type { VariantOutline } from '../../engine/queries/overview.ts';
import { isStale } from './stale.ts';
import { kernelOf, update, useSession, watchSession, type Row, type Session } from './store.ts';

const NO_VARIANTS: VariantOutline[] = [];

export function variantsOf(session: Session): VariantOutline[] {
  return kernelOf(session)?.variants ?? NO_VARIANTS;
}

function ownersOf(session: Session): VariantOutline[] {
  return variantsOf(session).filter(({ files }) => files.includes(session.file ?? ''));
}

/** Until one is chosen, it is one that fails, or else the one in the editor, or else the first that ran. */
export function chosenVariant(session: Session): VariantOutline | undefined {
  const variants = variantsOf(session);
  const chosen = variants.find(({ name }) => name === session.focus.variant);
  if (chosen) return chosen;
  const inOrder = [...ownersOf(session), ...variants];
  const rowsOf = ({ name }: VariantOutline): Row[] => session.rows.filter(({ result }) => result.variant === name);
  const fails = (variant: VariantOutline): boolean =>
    rowsOf(variant).some(({ result }) => result.verdict === 'fail' || result.verdict === 'error');
  const isSkipped = (variant: VariantOutline): boolean =>
    rowsOf(variant).length > 0 && rowsOf(variant).every(({ result }) => result.verdict === 'skipped');
  return inOrder.find(fails) ?? inOrder.find((variant) => !isSkipped(variant)) ?? inOrder[0];
}

/** Of the chosen variant's rows, which are several when all cases run: the one that was pressed, or else one that fails. */
export function chosenRow(session: Session): Row | undefined {
  const name = chosenVariant(session)?.name;
  const own = session.rows.filter(({ result }) => result.variant === name);
  const failing = own.find(({ result }) => result.verdict === 'fail');
  return own.find(({ key }) => key === session.focus.picked) ?? failing ?? own.at(-1);
}

/** The chosen row, once it is of the text as it is now. */
export function currentRow(session: Session): Row | undefined {
  const row = chosenRow(session);
  return row && !isStale(row, session) ? row : undefined;
}

/** `picked` is the key of its row, where the visitor pressed one. */
export function chooseVariant(variant: string, picked: string | null = null): void {
  // Tune values and steps are one variant's.
  if (variant !== chosenVariant(useSession.getState())?.name) update('sides', { main: {} });
  update('focus', { variant, picked });
}

/** The files of the lowerings on the screen. They include those of called kernels, which a variant's outline does not. */
export const filesOnShow = new Set<string[]>();

/** Opening another variant's file chooses that variant, unless two are being compared. */
function followEditor(now: Session, before: Session): void {
  const shown = chosenVariant(before);
  const owners = ownersOf(now);
  const isOnShow = now.sides.other !== null || [...filesOnShow].some((files) => files.includes(now.file ?? ''));
  if (isOnShow || owners.length === 0 || owners.some(({ name }) => name === shown?.name)) return settle(shown);
  update('sides', { main: {} });
  update('focus', { variant: owners[0]!.name, picked: null });
}

/** Makes the default a choice, so that the results to come cannot move it. */
function settle(variant: VariantOutline | undefined): void {
  if (variant && useSession.getState().focus.variant === null) update('focus', { variant: variant.name });
}

watchSession({
  onChange(now, before) {
    if (now.file !== before.file) followEditor(now, before);
    else if (now.choice !== before.choice && before.rows.length > 0) settle(chosenVariant(before));
  },
  onEdit(now) {
    const shown = chosenVariant(now);
    const owners = ownersOf(now);
    settle(owners.includes(shown!) ? shown : (owners[0] ?? shown));
  },
});
