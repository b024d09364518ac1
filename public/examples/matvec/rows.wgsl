var<storage, read> w: array<vec4f>;
var<storage, read> x: array<vec4f>;

const COLS = cols / 4;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * ROWS;

  // Past the edge the last row is read again, and never stored.
  var starts: array<u32, ROWS>;
  @unroll for (var r = 0; r < ROWS; r++) {
    starts[r] = min(first + r, rows - 1) * COLS;
  }
  var sums: array<f32, ROWS>;
  for (var i = 0u; i < COLS; i++) {
    let four = x[i];
    @unroll for (var r = 0; r < ROWS; r++) {
      sums[r] += dot(w[starts[r] + i], four);
    }
  }
  @unroll for (var r = 0; r < ROWS; r++) { y_store(first + r, sums[r]); }
}
