// A browser may delete a site's storage, unless it has agreed to keep it. Safari does after a week without a visit.
import { notify, readSetting, writeSetting } from '../session/page.ts';

const TOLD_KEY = 'assay.persist-refused';

let asked = false;

/** Asks once in each page, since a browser may agree once the site is used more. A refusal is told once for good. */
export async function askToPersist(): Promise<void> {
  if (asked) return;
  asked = true;
  // A page served over plain HTTP cannot ask.
  if (await navigator.storage?.persist().catch(() => false)) return;
  if (readSetting(TOLD_KEY)) return;
  writeSetting(TOLD_KEY, 'true');
  const text =
    'Your work is saved, but this browser may clear it when space is short or after a time unused. To keep a copy, press Share and Download as zip.';
  notify({ key: 'persist', tone: 'info', text });
}
