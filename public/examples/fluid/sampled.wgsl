@group(0) @binding(4) var smp: sampler;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  if (any(at >= SIZE)) {
    return;
  }
  let upstream = (vec2f(at) + 0.5 - velocity(at)) / vec2f(SIZE);
  advance(at, textureSampleLevel(flow, smp, upstream, 0).xy, textureSampleLevel(ink, smp, upstream, 0).rgb);
}
