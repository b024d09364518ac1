// What Run, `--against` and Tune say of kernels of known ratio on modelled devices. It takes no GPU, and always gives the same.
import { BROWSERS, DEVICES } from '../../src/timing/testing/model.ts';
import { FEATURES, trials, TRIES } from '../../src/timing/testing/trials.ts';
import { printGoal } from './report.ts';

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export async function modelled(): Promise<void> {
  console.log(`\nModelled: the worst of Run, --against and Tune, each out of place and in place, over ${TRIES} tries`);
  console.log('| Device | Browser | A copy ties | 1.2× is slower | Error of the median ratio | Of the worst ratio |');
  console.log('|---|---|---|---|---|---|');
  let met = true;
  for (const [deviceName, device] of Object.entries(DEVICES)) {
    for (const [browserName, browser] of Object.entries(BROWSERS)) {
      const all = [];
      for (const feature of Object.values(FEATURES))
        for (const inPlace of [false, true]) all.push(await trials(feature, device, browser, inPlace));
      const ties = Math.min(...all.map(({ ties }) => ties));
      const slower = Math.min(...all.map(({ slower }) => slower));
      const error = Math.max(...all.map(({ error }) => error));
      const worst = Math.max(...all.map(({ worst }) => worst));
      console.log(`| ${[deviceName, browserName, ties, slower, percent(error), percent(worst)].join(' | ')} |`);
      met &&= ties >= 19 && slower >= 19 && error <= 0.02;
    }
  }
  printGoal('Every row', met, '19, 19 and 2%');
}
