var<workgroup> part: array<i32, 16>;

@compute @workgroup_size(16)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  part[lane] = x[group.x * 16 + lane];
  workgroupBarrier();

  if (lane < 8) { part[lane] += part[lane + 8]; }
  workgroupBarrier();

  if (lane == 0) { out[group.x] = part[0]; }
}
