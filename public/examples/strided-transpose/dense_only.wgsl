@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows || id.y >= cols) { return; }
  out[id.y * rows + id.x] = x[id.x * cols + id.y];
}
