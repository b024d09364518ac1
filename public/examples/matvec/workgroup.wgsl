var<storage, read> w: array<vec4<T>>;
var<storage, read> x: array<vec4<T>>;

const COLS = cols / 4;

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  var sum = 0.0;
  for (var i = lane; i < COLS; i += LANES) {
    sum += dot(vec4f(w[group.x * COLS + i]), vec4f(x[i]));
  }
  let all = workgroup_sum(sum, lane);
  if (lane == 0) { y[group.x] = T(all); }
}
