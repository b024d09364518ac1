@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  var sum = 0.0;
  for (var i = 0u; i < cols; i++) { sum += w[id.x * cols + i] * x[i]; }
  y[id.x] = sum;
}
