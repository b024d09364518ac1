import { readSetting, usePage, writeSetting } from '../session/page.ts';

export type Theme = 'light' | 'dark';

const SYSTEM_DARK = matchMedia('(prefers-color-scheme: dark)');
const KEY = 'assay.theme';

/** The visitor's own choice. */
function stored(): Theme | undefined {
  return (['light', 'dark'] as const).find((theme) => theme === readSetting(KEY));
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
  writeSetting(KEY, theme === system() ? null : theme);
}

apply(stored() ?? system());
SYSTEM_DARK.addEventListener('change', () => apply(stored() ?? system()));
