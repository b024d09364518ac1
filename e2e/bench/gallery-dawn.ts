// One job of the gallery's benchmark, on Dawn, in a process of its own.
import { once } from 'node:events';
import { openGpu } from '../../src/node/dawn.ts';
import { standInForBrowser } from './gallery-shims.ts';
import { JOBS, type Contest, type Jobs } from './page/jobs.ts';

const [[job, argument]] = (await once(process, 'message')) as [[keyof Jobs, Contest]];
standInForBrowser(await openGpu());

const reply = await JOBS[job](argument).then(
  (value) => ({ value }),
  (thrown: Error) => ({ failure: thrown.message }),
);
process.send!(reply, () => process.exit());
