import { create } from 'zustand';

/** For this tab alone, and through its reloads. */
const KEY = 'assay.presenting';

function stored(): boolean {
  try {
    return sessionStorage.getItem(KEY) !== null;
  } catch {
    return false;
  }
}

export const usePresenting = create<boolean>(stored);

/** Everything is sized in rem, and a new editor takes its size from the page. */
export function applyPresenting(): void {
  document.documentElement.toggleAttribute('data-presenting', usePresenting.getState());
}

export function switchPresenting(): void {
  const presenting = !usePresenting.getState();
  usePresenting.setState(presenting);
  applyPresenting();
  resizeEditors();
  try {
    if (presenting) sessionStorage.setItem(KEY, '');
    else sessionStorage.removeItem(KEY);
  } catch {
    // With storage blocked it lasts until the page is left.
  }
}

export function resizeEditors(): void {
  import('./editors.ts').then(
    ({ followPageSize }) => followPageSize(),
    // Then Monaco did not load either, and the editor's place says so.
    () => {},
  );
}
