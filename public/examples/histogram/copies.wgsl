var<storage, read> x: array<vec4u>;
var<storage, read_write> counts: array<atomic<u32>>;

// An odd length puts the copies of one bin in different banks.
var<workgroup> ours: array<array<atomic<u32>, (bins | 1)>, COPIES>;

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * CHUNK;
  let end = min(first + CHUNK, len / 4);
  for (var i = first + lane; i < end; i += LANES) {
    let four = x[i];
    @unroll for (var j = 0; j < 4; j++) {
      atomicAdd(&ours[lane % COPIES][four[j]], 1);
    }
  }
  workgroupBarrier(); // The chunk is counted.
  for (var bin = lane; bin < bins; bin += LANES) {
    var count = 0u;
    @unroll for (var j = 0; j < COPIES; j++) {
      count += atomicLoad(&ours[j][bin]);
    }
    atomicAdd(&counts[bin], count);
  }
}
