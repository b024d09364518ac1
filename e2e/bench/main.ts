// `npm run bench [-- NAME...]`. Figures are ratios within one run, since machines differ by five times or more.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { agreement } from './agreement.ts';
import { memory } from './app-memory.ts';
import { firstPaint } from './app-paint.ts';
import { typing } from './app-typing.ts';
import { checkAgainst } from './check-against.ts';
import { checkTime } from './check-time.ts';
import { DRAFT_OPTIONS, drafts } from './drafts.ts';
import { dynamicDims } from './dynamic.ts';
import { firefox } from './firefox.ts';
import { gallery, GALLERY_OPTIONS } from './gallery.ts';
import { hostCode } from './host-code.ts';
import { largeCase } from './large-case.ts';
import { latency } from './latency.ts';
import { lowering } from './lowering.ts';
import { modelled } from './modelled.ts';
import { mutants } from './mutants.ts';
import { play } from './play.ts';
import { preprocessing } from './preprocessing.ts';
import { regression } from './regression.ts';
import { resolve } from './resolve.ts';
import { simulator } from './simulator.ts';
import { startup } from './startup.ts';
import { traffic } from './traffic.ts';
import { tuneSearch } from './tune-search.ts';
import { tuneTiming } from './tune-timing.ts';

const options = {
  ...GALLERY_OPTIONS,
  ...DRAFT_OPTIONS,
  edits: { type: 'string' },
  against: { type: 'string' },
  programs: { type: 'string' },
  tries: { type: 'string' },
} as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const only = values.only?.split(',');
const [early, late] = values.edits?.split(',').map(Number) ?? [];

const BENCHMARKS = new Map(
  Object.entries({
    gallery: () => gallery(values),
    traffic: () => traffic(only, values.case, values.ways),
    startup: () => startup(values.against),
    latency,
    firefox: () => firefox(Number(values.tries) || undefined),
    paint: firstPaint,
    typing,
    memory: () => memory(early, late),
    play: () => play(only),
    'large-case': largeCase,
    resolve,
    lowering,
    preprocessing,
    host: hostCode,
    dynamic: () => dynamicDims(only, values.budget),
    search: tuneSearch,
    timing: tuneTiming,
    modelled,
    regression: () => regression(Number(values.tries) || undefined),
    check: () => checkTime(only),
    'check-against': () => checkAgainst(values.against, only),
    simulator,
    drafts: () => drafts(values),
    mutants: () => mutants(only),
    agreement: () => agreement(only, values.programs ? Number(values.programs) : undefined),
  }),
);

const names = positionals.length > 0 ? positionals : [...BENCHMARKS.keys()];
const unknown = names.find((name) => !BENCHMARKS.has(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${[...BENCHMARKS.keys()].join(', ')}.`);
  process.exit(2);
}
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}. Times are medians.`);
for (const name of names) await BENCHMARKS.get(name)!();
