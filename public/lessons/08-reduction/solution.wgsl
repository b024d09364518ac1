var<workgroup> part: array<i32, 32>;

@compute @workgroup_size(32)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  part[lane] = x[group.x * 32 + lane];
  workgroupBarrier();

  // One barrier a fold is enough: nobody writes the upper half,
  // and each cell of the lower half has one thread to itself.
  for (var half = 16u; half > 0; half /= 2) {
    if (lane < half) { part[lane] += part[lane + half]; }
    workgroupBarrier();
  }

  if (lane == 0) { out[group.x] = part[0]; }
}
