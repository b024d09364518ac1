@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || 2 * id.y >= h) {
    return;
  }
  let colour = shade(id.xy);
  textureStore(image, id.xy, colour);
  // The middle row of an odd height has a thread for each pixel already.
  let opposite = vec2u(w - 1, h - 1) - id.xy;
  if (opposite.y != id.y) {
    textureStore(image, opposite, colour);
  }
}
