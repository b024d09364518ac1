import { create } from 'zustand';

export type Theme = 'light' | 'dark';

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');
const KEY = 'assay.theme';

/** The visitor's own choice. With storage blocked there is none, and a choice lasts until the page is left. */
function stored(): Theme | undefined {
  try {
    return (['light', 'dark'] as const).find((theme) => theme === localStorage.getItem(KEY));
  } catch {
    return undefined;
  }
}

function system(): Theme {
  return SYSTEM_DARK.matches ? 'dark' : 'light';
}

export const useTheme = create<Theme>(() => stored() ?? system());

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const theme = useTheme.getState() === 'dark' ? 'light' : 'dark';
  useTheme.setState(theme);
  try {
    if (theme === system()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, theme);
  } catch {
    // As in `stored`.
  }
}

function apply(theme: Theme): void {
  document.documentElement.style.colorScheme = theme;
}

apply(useTheme.getState());
useTheme.subscribe(apply);
SYSTEM_DARK.addEventListener('change', () => useTheme.setState(stored() ?? system()));
