const ROWS = 0u;
const COLUMNS = 1u;

// The hue is the high byte, and the brightness the low one. In turn they rise, and then fall, along each axis.
fn rank(key: u32, axis: u32) -> u32 {
  let turn = (tick / period + axis) % 4;
  let byte = select(key >> 8, key & 255, turn % 2 == 1);
  return select(byte, 255 - byte, turn >= 2);
}

fn in_order(pair: vec2u, axis: u32) -> vec2u {
  return select(pair, pair.yx, rank(pair.x, axis) > rank(pair.y, axis));
}

fn put(at: vec2i, key: u32) {
  next[at.y * w + at.x] = key;
  let hue = saturate(abs(f32(key >> 8) / 51 - vec3f(3, 2, 4)) * vec3f(1, -1, -1) + vec3f(-1, 2, 2));
  let light = 1 - f32(key & 255) / 255;
  let colour = mix(hue * (0.15 + light), vec3f(1), 0.7 * light * light * light);
  textureStore(image, at, vec4f(colour, 1));
}
