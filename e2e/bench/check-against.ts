// The time of `assay check` on the gallery, against another checkout's. Each checks its own copy of the examples.
import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { galleryKernel } from '../../scripts/cards.ts';
import { exampleProjects } from '../../scripts/examples.ts';
import { ROOT } from '../../src/cli/paths.ts';
import { formatTime } from '../../src/verify/format.ts';
import { printRatio } from './report.ts';

interface Checked {
  ms: number;
  results: number;
}

function check(checkout: string, example: string): Checked {
  const args = [join(checkout, 'scripts/assay.mjs'), 'check', join(checkout, 'public/examples', example), '--json'];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`\`assay check\` of ${example} failed in ${checkout}. ${stderr}`);
  return { ms, results: JSON.parse(stdout).results.length };
}

const textOf = ({ ms, results }: Checked): string => `${results} results in ${formatTime(ms * 1e6)}`;
const sum = (a: Checked, b: Checked): Checked => ({ ms: a.ms + b.ms, results: a.results + b.results });

export function checkAgainst(against: string | undefined, only?: string[]): void {
  console.log('\nTime of `assay check` on the gallery, over that of another checkout');
  if (!against) return console.log('  Name the other checkout with --against DIR.');
  const checkouts = [ROOT, resolve(process.env.INIT_CWD ?? '', against)];
  // The command bundles itself the first time that it runs.
  for (const checkout of checkouts) check(checkout, 'vector-add');
  const totals = checkouts.map((): Checked => ({ ms: 0, results: 0 }));
  const print = (what: string, [ours, theirs]: Checked[], goal?: { most: number }): void =>
    printRatio(`${what} (${textOf(ours!)}, against ${textOf(theirs!)})`, ours!.ms / theirs!.ms, goal);
  for (const [i, { name }] of exampleProjects(only)
    .filter(({ project }) => galleryKernel(project))
    .entries()) {
    const both: Checked[] = [];
    for (const side of i % 2 === 0 ? [0, 1] : [1, 0]) {
      both[side] = check(checkouts[side]!, name);
      totals[side] = sum(totals[side]!, both[side]);
    }
    print(name, both);
  }
  print('all', totals, { most: 1 });
}
