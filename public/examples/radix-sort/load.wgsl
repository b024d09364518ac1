@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
  sorted[id.x] = keys[id.x];
  origin[id.x] = id.x;
}
