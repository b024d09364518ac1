var<storage, read> w: array<vec4<T>>;
var<storage, read> x: array<vec4<T>>;

const COLS = cols / 4;

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  // Each load of x serves ROWS rows, whose loads are all under way at
  // once. Past the edge the last row is read again, and never stored.
  let first = group.x * ROWS;
  var sums: array<vec4f, ROWS / 4>;
  for (var i = lane; i < COLS; i += LANES) {
    let four = vec4f(x[i]);
    @unroll for (var r = 0; r < ROWS; r++) {
      let at = min(first + r, rows - 1) * COLS + i;
      sums[r / 4][r % 4] += dot(vec4f(w[at]), four);
    }
  }

  // Four rows share each barrier.
  @unroll for (var r = 0; r < ROWS; r += 4) {
    let all = workgroup_sum(sums[r / 4], lane);
    if (lane < 4) { y_store(first + r + lane, T(all[lane])); }
  }
}
