// Where `setup.mjs` puts what the tests need besides Chromium.
import { existsSync } from 'node:fs';
import { homedir, machine } from 'node:os';
import { join } from 'node:path';

/** Outside the checkout, as Playwright's browsers are, since `npm ci` empties `node_modules`. */
export const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'assay-tools');

export const LAVAPIPE = join(TOOLS, 'lavapipe');

/** The manifest of Mesa's software driver for Vulkan, which has f16. */
export function findLavapipe(): string | undefined {
  return [join(LAVAPIPE, 'share/vulkan/icd.d', `lvp_icd.${machine()}.json`)].find(existsSync);
}
