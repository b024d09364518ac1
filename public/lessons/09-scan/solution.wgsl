var<workgroup> sums: array<i32, 32>;

@compute @workgroup_size(32)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  sums[lane] = x[group.x * 32 + lane];
  workgroupBarrier();

  for (var reach = 1u; reach < 32; reach *= 2) {
    var before = 0;
    if (lane >= reach) { before = sums[lane - reach]; }
    workgroupBarrier();
    sums[lane] += before;
    workgroupBarrier();
  }

  out[group.x * 32 + lane] = sums[lane];
}
