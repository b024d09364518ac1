var<storage, read> x: array<vec4f>;
var<storage, read> gamma: array<vec4f>;
var<storage, read> beta: array<vec4f>;
var<storage, read_write> y: array<vec4f>;

const COLS = cols / 4;

struct Row { start: u32, origin: f32, mean: f32, scale: f32 }

fn measure(row: u32) -> Row {
  let start = row * COLS;
  let origin = x[start].x;
  // Welford's method, in four interleaved parts.
  var means = vec4f();
  var squares = vec4f();
  for (var i = 0; i < COLS; i++) {
    let four = x[start + u32(i)] - origin;
    let off = four - means;
    means += off * (1 / f32(i + 1));
    squares += off * (four - means);
  }
  let mean = dot(means, vec4f(0.25));
  let apart = means - mean;
  let variance = dot(squares / COLS + apart * apart, vec4f(0.25));
  return Row(start, origin, mean, inverseSqrt(variance + eps));
}

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x * ROWS >= rows) { return; }

  // Past the edge, this thread does the last row again.
  var mine: array<Row, ROWS>;
  @unroll for (var r = 0; r < ROWS; r++) {
    mine[r] = measure(min(id.x * ROWS + r, rows - 1));
  }
  for (var i = 0u; i < COLS; i++) {
    let gain = gamma[i];
    let shift = beta[i];
    @unroll for (var r = 0; r < ROWS; r++) {
      let row = mine[r];
      let off = x[row.start + i] - row.origin - row.mean;
      y[row.start + i] = off * row.scale * gain + shift;
    }
  }
}
