// From shaders and buffers to commands in a compute pass.

/** What a shader takes at one binding of one group. */
export type Entry = Omit<GPUBindGroupLayoutEntry, 'visibility'> & { group: number };

export interface Pipeline {
  pipeline: GPUComputePipeline;
  entries: Entry[];
  /** By group. */
  layouts: GPUBindGroupLayout[];
}

/** Where an indirect dispatch finds its counts of workgroups. */
export interface Counts {
  buffer: GPUBuffer;
  offset: number;
}

export interface Command {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  workgroups: number[] | Counts;
}

const COMPUTE_STAGE = 0x4;

/** The layout is explicit, so that it never depends on what the compiler finds to be unused. */
export async function createPipeline(
  device: GPUDevice,
  compute: GPUProgrammableStage,
  entries: Entry[],
): Promise<Pipeline> {
  const visible = entries.map((entry) => ({ ...entry, visibility: COMPUTE_STAGE }));
  const layouts = Array.from({ length: Math.max(0, ...entries.map(({ group }) => group + 1)) }, (_, index) =>
    device.createBindGroupLayout({ entries: visible.filter(({ group }) => group === index) }),
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  return { pipeline: await device.createComputePipelineAsync({ layout, compute }), entries, layouts };
}

/** `resources` has one for each of the pipeline's entries. */
export function createGroups(device: GPUDevice, pipeline: Pipeline, resources: GPUBindingResource[]): GPUBindGroup[] {
  return pipeline.layouts.map((layout, index) => {
    const entries: GPUBindGroupEntry[] = [];
    pipeline.entries.forEach(({ group, binding }, i) => {
      if (group === index) entries.push({ binding, resource: resources[i]! });
    });
    return device.createBindGroup({ layout, entries });
  });
}

/** Sets the pipeline and the bind groups only where they change. `last` is the command that came before these. */
export function encodeCommands(pass: GPUComputePassEncoder, commands: Command[], last?: Command): void {
  for (const command of commands) {
    const { pipeline, groups, workgroups } = command;
    if (pipeline !== last?.pipeline) pass.setPipeline(pipeline);
    if (groups !== last?.groups) for (let i = 0; i < groups.length; i++) pass.setBindGroup(i, groups[i]!);
    if (!Array.isArray(workgroups)) pass.dispatchWorkgroupsIndirect(workgroups.buffer, workgroups.offset);
    else if (workgroups[1] === 1 && workgroups[2] === 1) pass.dispatchWorkgroups(workgroups[0]!);
    else pass.dispatchWorkgroups(workgroups[0]!, workgroups[1]!, workgroups[2]!);
    last = command;
  }
}
