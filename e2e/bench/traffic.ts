// The gallery's GPU variants under the Debug panel's memory model, beside the shaders that the peers generate.
//
//   npm run bench -- traffic [--only matmul,sum] [--case NAME] [--ways]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { exampleProject } from '../../scripts/examples.ts';
import { bytesRead, filledWith, MODELLED, wastefulAccesses } from '../../scripts/traffic.ts';
import { digestData } from '../../src/base/digest.ts';
import { getOrInsert } from '../../src/base/maps.ts';
import { unwrap } from '../../src/base/outcome.ts';
import { table, type Column } from '../../src/cli/terminal.ts';
import { costOf } from '../../src/plan/cost.ts';
import { planOfJob, shaderOf, type Job } from '../../src/simulator/testing/job.ts';
import { problemOf } from '../../src/verify/select.ts';
import { printGoal } from './report.ts';
import type { Captured, Request } from './traffic-peers.ts';

/** The kernels that use each number many times, so that their tiling decides how much they read. */
const TILED = ['attention', 'conv2d', 'linear-gelu', 'matmul'];

/** A peer may choose its shaders by any of these. */
const GPUS: Request['info'][] = [
  { vendor: 'nvidia', architecture: 'lovelace', subgroupMinSize: 32, subgroupMaxSize: 32 },
  { vendor: 'apple', architecture: 'metal-3', subgroupMinSize: 32, subgroupMaxSize: 32 },
  { vendor: 'amd', architecture: 'rdna-3', subgroupMinSize: 32, subgroupMaxSize: 64 },
  { vendor: 'intel', architecture: 'xe-2lpg', subgroupMinSize: 16, subgroupMaxSize: 32 },
];

/** Workgroups simulated for each dispatch. */
const SAMPLES = 3;
/** A buffer of up to this many bytes may hold sizes. Larger ones hold data, on which no address here depends. */
const SETTINGS_BYTES = 1024;

interface Row {
  id: string;
  variant: string;
  wasteful: string[];
  flops: number;
  bytes: number;
  /** By library, the least that any of its ways reads on any of the GPUs. */
  peers: Map<string, number>;
}

async function rowOf(id: string, name: string): Promise<Row> {
  const problem = problemOf(exampleProject(id), { case: name, ...MODELLED[id] })!;
  const variant = problem.variants[0]!;
  const { plan } = unwrap(problem.plan(variant));
  return {
    id,
    variant: [variant.name, ...Object.entries(MODELLED[id]!.set ?? {}).map((pair) => pair.join('='))].join(' '),
    wasteful: await wastefulAccesses(plan, SAMPLES),
    flops: costOf(variant, unwrap(problem.workload), plan.config).flops!,
    bytes: await bytesRead(plan, filledWith(plan, 0), SAMPLES),
    peers: new Map(),
  };
}

const known = new Map<string, Promise<number>>();

/** Most shaders are the same on every GPU, and are simulated once. */
function bytesOfJob(job: Job): Promise<number> {
  const buffers = job.buffers.map(({ bytes }) => (bytes.length > SETTINGS_BYTES ? bytes.length : [...bytes]));
  return getOrInsert(known, digestData([job.code, job.workgroups, buffers]), () => {
    const { plan, contents } = planOfJob(job, shaderOf(job));
    return bytesRead(plan, contents, SAMPLES);
  });
}

async function capture(request: Request): Promise<Captured[]> {
  const child = fork(new URL('traffic-peers.ts', import.meta.url), { serialization: 'advanced' });
  const calls: Captured[] = [];
  child.on('message', (one) => calls.push(one as Captured));
  child.send(request);
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`The peers' process ended with status ${status}.`);
  return calls;
}

function printRows(rows: Row[]): void {
  const perFlop = (title: string, of: (row: Row) => number | undefined): Column<Row> => ({
    title,
    cell: (row) => (row.peers.size > 0 && of(row) ? (of(row)! / row.flops).toFixed(4) : ''),
    numeric: true,
  });
  const libraries = [...new Set(rows.flatMap(({ peers }) => [...peers.keys()]))];
  const columns: Column<Row>[] = [
    { title: 'kernel', cell: ({ id }) => id },
    { title: 'variant', cell: ({ variant }) => variant },
    { title: 'uncoalesced or in conflict', cell: ({ wasteful }) => wasteful.join(', ') || 'none' },
    perFlop('Assay', ({ bytes }) => bytes),
    ...libraries.map((name) => perFlop(name, ({ peers }) => peers.get(name))),
  ];
  for (const line of table(columns, rows)) console.log(`  ${line}`);
}

export async function traffic(ids = Object.keys(MODELLED), name = 'large', everyWay = false): Promise<void> {
  console.log(`\nThe gallery on \`${name}\`, with storage bytes read per flop. Modelled, and not measured.`);
  const rows: Row[] = [];
  for (const id of ids) rows.push(await rowOf(id, name));
  const tiled = rows.filter(({ id }) => TILED.includes(id));
  for (const info of tiled.length > 0 ? GPUS : []) {
    for (const { id, library, way, jobs } of await capture({ ids: tiled.map(({ id }) => id), case: name, info })) {
      const { peers, flops } = tiled.find((row) => row.id === id)!;
      let bytes = 0;
      for (const job of jobs) bytes += await bytesOfJob(job);
      peers.set(library, Math.min(bytes, peers.get(library) ?? Infinity));
      if (everyWay) console.log(`    ${(bytes / flops).toFixed(4)}  ${id}, ${library}, ${way}, as ${info.vendor}`);
    }
  }
  printRows(rows);

  const goal = (what: string, all: Row[], meets: (row: Row) => boolean): void =>
    printGoal(`${what}: ${all.filter(meets).length} of ${all.length}`, all.every(meets), 'all');
  goal('Coalesced and free of conflicts', rows, ({ wasteful }) => wasteful.length === 0);
  goal(
    'Reading no more than any peer',
    tiled,
    ({ bytes, peers }) => peers.size > 0 && bytes <= Math.min(...peers.values()),
  );
}
