var<workgroup> a_tile: array<array<f32, 4>, 4>;
var<workgroup> b_tile: array<array<f32, 4>, 4>;

@compute @workgroup_size(4, 4)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_id) local: vec3u,
) {
  let row = id.y;
  let col = id.x;

  var sum = 0.0;
  for (var start = 0u; start < inner; start += 4) {
    for (var i = 0u; i < 4; i++) {
      sum += a_load(row, start + i) * b_load(start + i, col);
    }
  }
  out_store(row, col, sum);
}
