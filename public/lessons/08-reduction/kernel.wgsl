var<workgroup> part: array<i32, 32>;

@compute @workgroup_size(32)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  part[lane] = x[group.x * 32 + lane];
  workgroupBarrier();

  if (lane < 16) { part[lane] += part[lane + 16]; }
  workgroupBarrier();

  if (lane == 0) { out[group.x] = part[0]; }
}
