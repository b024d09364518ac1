@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }
  var sum = 0.0;
  for (var i = 0u; i < cols; i++) {
    let at = id.x * cols + i;
    let bits = (q[at / 8] >> (4 * (i % 8))) & 15;
    sum += (f32(bits) - 8) * scales[at / 32] * x[i];
  }
  y[id.x] = sum;
}
