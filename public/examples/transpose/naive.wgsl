@compute @workgroup_size(32, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= cols || id.y >= rows) { return; }
  out[id.x * rows + id.y] = x[id.y * cols + id.x];
}
