var<workgroup> sums: array<i32, 32>;

@compute @workgroup_size(32)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  sums[lane] = x[group.x * 32 + lane];
  workgroupBarrier();

  var before = 0;
  if (lane >= 1) { before = sums[lane - 1]; }
  workgroupBarrier();
  sums[lane] += before;
  workgroupBarrier();

  out[group.x * 32 + lane] = sums[lane];
}
