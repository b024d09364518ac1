@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y;
  let col = id.x;
  if (row >= rows || col >= cols) { return; }

  out[row * cols + col] = 2 * x[row * cols + col];
}
