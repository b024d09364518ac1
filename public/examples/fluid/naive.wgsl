@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  if (any(at >= SIZE)) {
    return;
  }
  let back = -velocity(at);
  let corner = min(floor(back), vec2f(0));
  var carried = vec2f(0);
  var dyed = vec3f(0);
  @unroll for (var i = 0; i < 4; i++) {
    let offset = corner + vec2f(vec2i(i % 2, i / 2));
    let weights = 1 - abs(back - offset);
    let source = wrapped(at + vec2i(offset));
    carried += weights.x * weights.y * textureLoad(flow, source, 0).xy;
    dyed += weights.x * weights.y * textureLoad(ink, source, 0).rgb;
  }
  advance(at, carried, dyed);
}
