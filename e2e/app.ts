import { readdirSync, readFileSync } from 'node:fs';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { TABS, tabOf, type PanelName } from '../src/app/session/tabs.ts';
import { kindOf } from '../src/base/project.ts';
import { encodeLink } from '../src/share/link.ts';

export { expect };

export type Files = Record<string, string | Uint8Array>;

export function example(id: string): Files & Record<`${string}.${'md' | 'wgsl' | 'js'}`, string> {
  const folder = new URL(`../public/examples/${id}/`, import.meta.url);
  const read = (name: string): Files[string] =>
    readFileSync(new URL(name, folder), kindOf(name) === 'data' ? null : 'utf8');
  return Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)])) as ReturnType<typeof example>;
}

/** Relative to the app's own address. */
export function linkTo(files: Files): string {
  return encodeLink(new Map(Object.entries(files)), './');
}

/** The app, through what a visitor sees and presses. */
export class App {
  readonly editor: Locator;
  readonly text: Locator;
  readonly cell: Locator;
  readonly alert: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole('textbox', { name: /^Editor/ });
    this.text = page.locator('.view-lines').first();
    this.alert = page.locator('.notices').getByRole('alert');
    this.cell = page.getByRole('status', { name: 'Cell' });
  }

  async open(files: Files): Promise<void> {
    await this.page.goto(linkTo(files));
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  tab(name: string): Locator {
    return this.page.getByRole('tab', { name, exact: true });
  }

  /** Goes to a panel by way of its tab. `Results` is the first panel of that tab. */
  async show(panel: PanelName): Promise<void> {
    const tab = tabOf(panel);
    await this.tab(tab).click();
    if (TABS[tab].length === 1) return;
    const panels = this.page.getByRole('tablist', { name: `${tab} panels` }).getByRole('tab');
    await (panel === 'Results' ? panels.first() : this.tab(panel)).click();
  }

  /** Presses the button of a panel's job, whatever it says now. */
  async start(panel: 'Check' | 'Tuning'): Promise<void> {
    await this.show(panel);
    await this.button(/^(Check|Check again|Tune|Search again|Go on searching)$/).click();
  }

  /** Chooses a variant by its row, which then shows its rates and findings. */
  async choose(variant: string): Promise<void> {
    await this.result(variant).getByRole('button', { name: variant, exact: true }).click();
  }

  /** Draws the output in another way, such as `Errors`. */
  async view(look: string): Promise<void> {
    await this.page.getByRole('combobox', { name: 'View' }).selectOption(look);
  }

  /** A result of the text as it is now. */
  result(variant: string): Locator {
    return this.page.locator(`[data-variant="${variant}"]:not([data-stale])`);
  }

  async expectVerdict(variant: string, verdict: string): Promise<void> {
    await expect(this.result(variant)).toHaveAttribute('data-verdict', verdict);
  }

  async expectPhase(phase: string): Promise<void> {
    await expect(this.page.locator('[data-phase]')).toHaveAttribute('data-phase', phase);
  }

  /** What a result's row says of its check. */
  outcome(variant: string): Locator {
    return this.result(variant).locator('.check-outcome');
  }

  /** As if another tab had come to the front, or gone. Playwright keeps every page visible. */
  async setHidden(hidden: boolean): Promise<void> {
    await this.page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  }

  /** Types at the end of the open file. */
  async append(text: string): Promise<void> {
    await this.editor.press('ControlOrMeta+End');
    await this.page.keyboard.type(text);
  }

  /** Selects `old` with the editor's Find, and types `text` in its place. */
  async replace(old: string, text: string): Promise<void> {
    await this.editor.press('ControlOrMeta+Home');
    await this.editor.press('ControlOrMeta+f');
    await this.page.getByRole('textbox', { name: 'Find' }).fill(old);
    await expect(this.page.locator('.find-widget .matchesCount')).toHaveText(/^1 of/);
    await this.page.keyboard.press('Escape');
    await expect(this.editor).toBeFocused();
    // Typed over a selection, a bracket would surround it.
    await this.page.keyboard.press('Delete');
    await this.page.keyboard.insertText(text);
  }

  async addFile(path: string): Promise<void> {
    await this.button('New file').click();
    await this.page.getByRole('textbox', { name: 'File name' }).fill(path);
    await this.button('Add').click();
    await expect(this.editor).toBeFocused();
  }

  async pick(name: string | RegExp, menu: string | RegExp = /^Project:/): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole('menuitem', { name }).click();
  }
}

export const test = base.extend<{ app: App; persistent: boolean }>({
  // Headless Chromium refuses to keep storage, and the notice of that would move the page in the middle of a test.
  persistent: [true, { option: true }],
  context: async ({ context, persistent }, use) => {
    if (persistent) await context.addInitScript('if (navigator.storage) navigator.storage.persist = async () => true');
    await use(context);
  },
  app: async ({ page }, use) => {
    const uncaught: string[] = [];
    page.on('pageerror', ({ message }) => uncaught.push(message));
    await use(new App(page));
    expect(uncaught.filter((message) => !message.includes('on purpose'))).toEqual([]);
  },
});
