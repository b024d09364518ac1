@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y;
  let col = id.x;
  if (row >= rows || col >= cols) { return; }

  let i = row * cols + col;
  out[i] = x[i] * gain[0] + bias[0];
}
