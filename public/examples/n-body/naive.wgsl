@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= count) {
    return;
  }
  let pos = stars[id.x].pos;
  var mutual = vec2f(0);
  for (var j = 0u; j < count; j++) {
    mutual += pull(stars[j].pos - pos);
  }
  advance(id.x, mutual);
}
