@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var out: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(2) var smp: sampler;

// Texel (x, y) reaches from corner (x, y) to corner (x + 1, y + 1), and a sampler takes coordinates from 0 to 1.
fn at_corner(corner: vec2u) -> vec3f {
  return textureSampleLevel(image, smp, vec2f(corner) / vec2f(textureDimensions(image)), 0).rgb;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(image);
  if (id.x >= size.x || id.y >= size.y) {
    return;
  }
  let above = at_corner(id.xy) + at_corner(id.xy + vec2u(1, 0));
  let below = at_corner(id.xy + vec2u(0, 1)) + at_corner(id.xy + vec2u(1, 1));
  let blur = (above + below) / 4;
  let centre = textureLoad(image, id.xy, 0);
  textureStore(out, id.xy, vec4f(centre.rgb + amount * (centre.rgb - blur), centre.a));
}
