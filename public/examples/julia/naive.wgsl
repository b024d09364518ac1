@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < w && id.y < h) {
    textureStore(image, id.xy, shade(id.xy));
  }
}
