/** What gets the focus back when a dialog that opens now closes. A menu's item will be gone by then, so its button does. */
export function openerNow(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const button = focused?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : focused;
}
