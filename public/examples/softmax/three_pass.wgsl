@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  let row = id.x * cols;

  var top = x[row];
  for (var i = 1u; i < cols; i++) { top = max(top, x[row + i]); }

  var sum = 0.0;
  for (var i = 0u; i < cols; i++) { sum += exp(x[row + i] - top); }

  for (var i = 0u; i < cols; i++) {
    y[row + i] = exp(x[row + i] - top) / sum;
  }
}
