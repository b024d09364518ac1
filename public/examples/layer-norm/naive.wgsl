@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  let row = id.x * cols;
  let origin = x[row];

  var sum = 0.0;
  for (var i = 0u; i < cols; i++) { sum += x[row + i] - origin; }
  let mean = sum / cols;

  var squares = 0.0;
  for (var i = 0u; i < cols; i++) {
    let off = x[row + i] - origin - mean;
    squares += off * off;
  }
  let scale = inverseSqrt(squares / cols + eps);

  for (var i = 0u; i < cols; i++) {
    let off = x[row + i] - origin - mean;
    y[row + i] = off * scale * gamma[i] + beta[i];
  }
}
