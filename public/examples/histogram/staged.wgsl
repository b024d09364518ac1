var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> ours: array<atomic<u32>, bins>; // It starts at zero.

@compute @workgroup_size(64)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * CHUNK;
  for (var i = first + lane; i < min(first + CHUNK, len); i += 64) {
    atomicAdd(&ours[x[i]], 1);
  }
  workgroupBarrier(); // The chunk is counted.
  for (var bin = lane; bin < bins; bin += 64) {
    atomicAdd(&counts[bin], atomicLoad(&ours[bin]));
  }
}
