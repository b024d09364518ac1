// Many people double-click buttons. The second click would act twice, cancel what the first began, or hit whatever the
// first has put under the pointer. So the page never sees it, nor the repeats of a held Enter.

/** What takes every click: the editor, and a button that steps through something and says so with `data-repeats`. */
const REPEATING = '.monaco-editor, [data-repeats]';

function partAt({ target }: Event): Element | null {
  return target instanceof Element ? (target.closest(REPEATING) ?? target) : null;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreDoubleClicks(): void {
  let first: Element | null = null;
  // A second press on the same thing selects a word. On another, it would switch a tab or take the focus.
  function onPress(event: MouseEvent): void {
    if (event.detail <= 1) first = partAt(event);
    else if (partAt(event) !== first) drop(event);
  }
  function onClick(event: MouseEvent): void {
    const part = partAt(event);
    if (event.detail > 1 && !(part === first && part?.matches(REPEATING))) drop(event);
  }
  function onKey(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter' && partAt(event)?.matches('button:not([data-repeats])')) drop(event);
  }
  addEventListener('mousedown', onPress, { capture: true });
  addEventListener('click', onClick, { capture: true });
  addEventListener('keydown', onKey, { capture: true });
}
