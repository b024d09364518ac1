@compute @workgroup_size(64)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < len) { dest[id.x] = source[id.x]; }
}

// `iteration` counts from 0.
@compute @workgroup_size(64)
fn add_back(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
  let gap = 1u << iteration;
  var sum = before[id.x];
  if (id.x >= gap) { sum += before[id.x - gap]; }
  after[id.x] = sum;
}
