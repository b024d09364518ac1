// Threads come in whole workgroups, so some fall past the end.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < len) {
    out[id.x] = a[id.x] + b[id.x];
  }
}
