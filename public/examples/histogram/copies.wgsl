var<storage, read> x: array<vec4u>;
var<storage, read_write> counts: array<atomic<u32>>;
var<workgroup> ours: array<array<atomic<u32>, COPIES>, bins>;

@compute @workgroup_size(64)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * CHUNK;
  let end = min(first + CHUNK, len / 4);
  for (var i = first + lane; i < end; i += 64) {
    let four = x[i];
    @unroll for (var j = 0; j < 4; j++) {
      atomicAdd(&ours[four[j]][lane % COPIES], 1);
    }
  }
  workgroupBarrier(); // The chunk is counted.
  for (var bin = lane; bin < bins; bin += 64) {
    var count = 0u;
    @unroll for (var j = 0; j < COPIES; j++) {
      count += atomicLoad(&ours[bin][j]);
    }
    atomicAdd(&counts[bin], count);
  }
}
