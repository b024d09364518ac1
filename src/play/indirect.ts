// A frame cannot wait to read the counts of an indirect launch, and no loop guard stops one that is too large. So a
// dispatch of one thread checks the counts on the device, and the launch takes them from that dispatch's copy.
import { WORK_A_SECOND } from '../gpu/limits.ts';
import type { Plan } from '../plan/plan.ts';
import type { Program } from '../runtime/choose.ts';
import type { Entry } from '../runtime/encode.ts';
import type { Launch } from '../runtime/program.ts';
import { STATE } from '../wgsl/guard/runtime.ts';
import type { Shader } from '../wgsl/lower.ts';
import { FRAME_SECONDS, mapLaunches } from './guarded.ts';
import type { PlayedGuard } from './types.ts';

const PORT = 'guard launches';
/** In units of `workOf`, so that a frame's charges fit an i32. */
const WORK_PER_CHARGE = 1024;
/** What every adapter allows along one axis. WebGPU silently skips a launch of more. */
const MOST_WORKGROUPS = 65535;
const COUNTS_BYTES = 12;

/** The loop guard takes a charge from each thread, and only the device knows how many there are. */
const REFUND = `if (loops[${STATE.charges}] > 0) {
    loops[${STATE.charges}] += min(i32(min(threads, 1e9)), 0x7fffffff - loops[${STATE.charges}]);
  }`;

/** The counts start at the word `first`. */
function checkCode({ workgroupSize, inlinedSize }: Shader, first: number, site: number, isGuarded: boolean): string {
  return `@group(0) @binding(0) var<storage> asked: array<u32>;
@group(0) @binding(1) var<storage, read_write> granted: vec3u;
@group(0) @binding(2) var<storage, read_write> state: array<i32>;
${isGuarded ? '@group(0) @binding(3) var<storage, read_write> loops: array<i32>;' : ''}
@compute @workgroup_size(1) fn check() {
  let counts = vec3(asked[${first}], asked[${first + 1}], asked[${first + 2}]);
  let threads = f32(counts.x) * f32(counts.y) * f32(counts.z) * ${(workgroupSize ?? []).reduce((a, b) => a * b, 1)};
  granted = vec3u();
  if (any(counts == vec3u())) { return; }
  let cost = ceil(threads * ${inlinedSize} / ${WORK_PER_CHARGE});
  if (any(counts > vec3u(${MOST_WORKGROUPS})) || cost > f32(state[${STATE.charges}])) {
    state[${STATE.iterations + site}] = 1;
    return;
  }
  state[${STATE.charges}] -= i32(cost);
  granted = counts;
  ${isGuarded ? REFUND : ''}
}`;
}

/** Changes `program`, which has its loop guards, and whose shaders come from `sources`. */
export function boundIndirect(program: Program, sources: Shader[], plan: Plan): PlayedGuard[] {
  const dispatches = plan.dispatches.filter(({ indirect }) => indirect !== undefined);
  if (dispatches.length === 0) return [];
  const sites = sources.map(
    ({ wgsl }) => dispatches.find(({ shader }) => plan.shaders[shader]!.wgsl === wgsl)?.span ?? plan.span,
  );
  const bytes = 4 * (STATE.iterations + sites.length);
  const state = { buffer: program.buffers.push({ bytes }) - 1, bytes };
  const granted = { buffer: program.buffers.push({ bytes: COUNTS_BYTES, indirect: true }) - 1, bytes: COUNTS_BYTES };
  program.ports[PORT] = { ...state, writable: true };

  const checked = (launch: Launch): Launch[] => {
    if (launch.indirect === undefined) return [launch];
    const head = program.buffers[launch.indirect]!.head?.size ?? 0;
    const loops = program.ports[`guard ${launch.shader}`];
    const bind = [{ buffer: launch.indirect, bytes: head + COUNTS_BYTES }, granted, state];
    if (loops) bind.push({ buffer: loops.buffer, bytes: loops.bytes as number });
    const entries = bind.map((_, binding): Entry => ({
      group: 0,
      binding,
      buffer: { type: binding === 0 ? 'read-only-storage' : 'storage' },
    }));
    const code = checkCode(sources[launch.shader]!, head / 4, launch.shader, loops !== undefined);
    const shader = program.shaders.push({ code, entryPoint: 'check', entries }) - 1;
    return [
      { shader, workgroups: [1, 1, 1], bind },
      { ...launch, indirect: granted.buffer },
    ];
  };
  for (const index of sources.keys()) program.steps = mapLaunches(program.steps, index, checked);
  const chargesOn = (adapter: keyof typeof FRAME_SECONDS): number =>
    (WORK_A_SECOND[adapter] * FRAME_SECONDS[adapter]) / WORK_PER_CHARGE;
  const charges = { software: chargesOn('software'), hardware: chargesOn('hardware') };
  return [{ port: PORT, charges, limit: 0, sites, launches: true }];
}
