// Writes a winner into a section's `chosen`, by one edit: all other text stays as it is.
import type { YAMLMap } from 'yaml';
import { startOf, type Span } from '../../base/diagnostic.ts';
import { capture, fail, type Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { chosenOn, type Kernel } from '../kernel.ts';
import { kernelNamed } from '../resolve.ts';
import { appendItems, blockAround, endOf, inline } from './editing.ts';

interface Candidate {
  kernel: string;
  variant: string;
  config: Record<string, number>;
}

export interface Winner extends Candidate {
  case: string;
  dtypes: string[];
  calls: Candidate[];
}

export interface Adoption {
  file: string;
  /** The whole file, with the item. */
  text: string;
  /** The item, in `text`. */
  at: Span;
}

function itemFor({ case: name, dtypes, variant, config, calls }: Winner): string {
  const unlessEmpty = <T extends object>(value: T): T | undefined =>
    Object.keys(value).length > 0 ? value : undefined;
  const called = calls.map(({ kernel, variant, config }) => ({ kernel, variant, config: unlessEmpty(config) }));
  return inline({ case: name, dtypes, variant, config: unlessEmpty(config), calls: unlessEmpty(called) });
}

/** It takes the place of an item for the same case and key, if there is one. */
function withItem(whole: string, { span }: Kernel, winner: Winner): string {
  const { text, root, fileAfter } = blockAround(whole, span);
  const list = root.at('chosen');
  if (list.node && !list.isList) fail('binding', '`chosen` must be a list: start each item with `- `.', list.span);
  const old = list.items().findLast((item) => {
    const dtypes = item.itemsAt('dtypes').map((dtype) => dtype.text?.toUpperCase());
    return item.at('case').text?.trim() === winner.case && String(dtypes) === String(winner.dtypes);
  })?.node;
  const item = itemFor(winner);
  return fileAfter(
    old ? [old.range[0], endOf(text, old), item] : appendItems(text, root.node as YAMLMap.Parsed, 'chosen', [item]),
  );
}

export function adoption(project: Project, winner: Winner): Outcome<Adoption> {
  return capture(() => {
    const kernel = kernelNamed(project, winner.kernel);
    if (!kernel) fail('binding', `There is no kernel \`${winner.kernel}\` now. Tune again.`, startOf(''));
    const { file } = kernel.span;
    const text = withItem(project.get(file) as string, kernel, winner);
    const edited = kernelNamed(new Map(project).set(file, text), winner.kernel);
    const before = new Set(kernel.chosen?.diagnostics.map(({ message }) => message));
    const diagnostic = edited?.chosen?.diagnostics.find(({ message }) => !before.has(message));
    const made = edited && !diagnostic && chosenOn(edited, { name: winner.case }, winner);
    if (made && made.variant.name === winner.variant) return { file, text, at: made.span };
    const why = diagnostic?.message ?? 'Tune again.';
    return fail('binding', `This winner does not fit the contract as it is now. ${why}`, kernel.span);
  });
}
