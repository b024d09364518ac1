@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = 4 * id.x;
  if (first >= count) {
    return;
  }
  var x: vec4f;
  var y: vec4f;
  @unroll for (var lane = 0u; lane < 4; lane++) {
    let pos = stars[min(first + lane, count - 1)].pos;
    x[lane] = pos.x;
    y[lane] = pos.y;
  }
  var pull_x = vec4f(0);
  var pull_y = vec4f(0);
  for (var j = 0u; j < count; j++) {
    let other = stars[j].pos;
    let dx = other.x - x;
    let dy = other.y - y;
    let inverse = inverseSqrt(dx * dx + dy * dy + SOFTENING);
    let strength = inverse * inverse * inverse;
    pull_x += dx * strength;
    pull_y += dy * strength;
  }
  @unroll for (var lane = 0u; lane < 4; lane++) {
    if (first + lane < count) {
      advance(first + lane, vec2f(pull_x[lane], pull_y[lane]));
    }
  }
}
