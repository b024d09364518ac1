// For the specs of the frame, links and embeds.
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import type { Files } from './app.ts';
import { doubling } from './projects.ts';

/** In the whole page, or in the `part` of it that a selector names. */
export async function axeViolations(page: Page, part?: string) {
  // Legacy mode keeps axe in this page, and the only frame is the sandbox, which shows nothing.
  const axe = new AxeBuilder({ page }).setLegacyMode().exclude('iframe');
  const { violations } = await (part ? axe.include(part) : axe).analyze();
  return violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
}

/** In both themes. It leaves the page in the light one. */
export async function expectAccessible(page: Page, part?: string): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme);
    expect(await axeViolations(page, part)).toEqual([]);
  }
}

/** The right variants `only` and `other`, and `wrong` for a test to spoil, each in its own file, on the cases `one` and `two`. */
export function rivals(): Files {
  const files = doubling({
    keys: ['other', 'wrong'].map((name) => `  - { variant: ${name}, entry_point: ${name}.wgsl }`).join('\n'),
  });
  files['other.wgsl'] = files['wrong.wgsl'] = files['kernel.wgsl'];
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('variants:', '  - { name: two, dims: { d0: 7 } }\n$&');
  return files;
}

/** What a sender might claim: 1 ns, for each of `variants`. */
export function claimed(adapter: string, ...variants: string[]) {
  const timing = {
    clock: 'wall',
    medianNs: 1,
    lowNs: 1,
    highNs: 1,
    samples: 9,
    batch: 1,
    resolutionNs: 1,
    coarse: false,
  };
  const times = variants.map((variant) => ({
    kernel: 'double',
    variant,
    case: 'one',
    dtypes: ['F32', 'F32'],
    config: [],
    timing,
  }));
  return { adapter, software: false, brief: false, times };
}
