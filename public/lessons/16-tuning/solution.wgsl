@compute @workgroup_size(SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var k = 0u; k < EACH; k++) {
    let i = id.x * EACH + k;
    if (i < len) { out[i] = x[i] * x[i] * x[i]; }
  }
}
