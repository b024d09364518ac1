@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i < len) { out[i] = x[i] * x[i] * x[i]; }
}
