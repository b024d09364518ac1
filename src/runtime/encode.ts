// From shaders and buffers to commands in a compute pass.

/** Of a bind group, or of its layout, with the number of that group. */
export type InGroup<Entry> = Entry & { group: number };

export interface Pipeline {
  pipeline: GPUComputePipeline;
  /** By group. */
  layouts: GPUBindGroupLayout[];
}

export interface Command {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  workgroups: number[];
}

/** The layout is explicit, so that it never depends on what the compiler finds to be unused. */
export async function createPipeline(
  device: GPUDevice,
  compute: GPUProgrammableStage,
  entries: InGroup<GPUBindGroupLayoutEntry>[],
): Promise<Pipeline> {
  const layouts = Array.from({ length: Math.max(0, ...entries.map(({ group }) => group + 1)) }, (_, index) =>
    device.createBindGroupLayout({ entries: entries.filter(({ group }) => group === index) }),
  );
  const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
  return { pipeline: await device.createComputePipelineAsync({ layout, compute }), layouts };
}

export function createGroups(
  device: GPUDevice,
  { layouts }: Pipeline,
  entries: InGroup<GPUBindGroupEntry>[],
): GPUBindGroup[] {
  return layouts.map((layout, index) =>
    device.createBindGroup({
      layout,
      entries: layouts.length > 1 ? entries.filter(({ group }) => group === index) : entries,
    }),
  );
}

/** Sets the pipeline and the bind groups only where they change. `last` is the command that came before these. */
export function encodeCommands(pass: GPUComputePassEncoder, commands: Command[], last?: Command): void {
  for (const command of commands) {
    const { pipeline, groups, workgroups } = command;
    if (pipeline !== last?.pipeline) pass.setPipeline(pipeline);
    if (groups !== last?.groups) for (let i = 0; i < groups.length; i++) pass.setBindGroup(i, groups[i]!);
    if (workgroups[1] === 1 && workgroups[2] === 1) pass.dispatchWorkgroups(workgroups[0]!);
    else pass.dispatchWorkgroups(workgroups[0]!, workgroups[1]!, workgroups[2]!);
    last = command;
  }
}
