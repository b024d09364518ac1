@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var out: texture_storage_2d<rgba8unorm, write>;

// The default launch has a thread for each texel of the output.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(image);
  if (id.x >= size.x || id.y >= size.y) {
    return;
  }
  var blur = vec3f(0);
  for (var dy = -1; dy <= 1; dy++) {
    for (var dx = -1; dx <= 1; dx++) {
      let at = clamp(vec2i(id.xy) + vec2i(dx, dy), vec2i(0), vec2i(size) - 1);
      let weight = f32((2 - abs(dx)) * (2 - abs(dy))) / 16;
      blur += weight * textureLoad(image, at, 0).rgb;
    }
  }
  let centre = textureLoad(image, id.xy, 0);
  textureStore(out, id.xy, vec4f(centre.rgb + amount * (centre.rgb - blur), centre.a));
}
