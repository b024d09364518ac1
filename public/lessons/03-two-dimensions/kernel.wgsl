@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y;
  let col = id.x;
  if (row >= rows || col >= cols) { return; }

  let value = x[row * cols + col];
  out[row * cols + col] = value; // This only copies.
}
