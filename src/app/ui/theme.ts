import { usePage } from '../session/page.ts';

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

function apply(theme: Theme): void {
  document.documentElement.style.colorScheme = theme;
  usePage.setState({ theme });
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const theme = usePage.getState().theme === 'dark' ? 'light' : 'dark';
  apply(theme);
  try {
    if (theme === system()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, theme);
  } catch {
    // As in `stored`.
  }
}

apply(stored() ?? system());
SYSTEM_DARK.addEventListener('change', () => apply(stored() ?? system()));
