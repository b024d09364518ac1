@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  let row = id.x * cols;

  // `sum` is always the sum so far of exp(x - top).
  var top = x[row];
  var sum = 1.0;
  for (var i = 1u; i < cols; i++) {
    let value = x[row + i];
    let higher = max(top, value);
    sum = sum * exp(top - higher) + exp(value - higher);
    top = higher;
  }

  for (var i = 0u; i < cols; i++) {
    y[row + i] = exp(x[row + i] - top) / sum;
  }
}
