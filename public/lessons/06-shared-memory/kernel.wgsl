var<workgroup> row: array<f32, 8>; // Not used yet.

@compute @workgroup_size(8)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let start = group.x * 8;

  var sum = 0.0;
  for (var i = 0u; i < 8; i++) { sum += x[start + i]; }
  out[start + lane] = x[start + lane] - sum / 8;
}
