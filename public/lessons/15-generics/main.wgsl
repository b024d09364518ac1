// This file is given. Yours is kernel.wgsl.
@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= rows) { return; }

  var pack: Pack<width>;
  for (var i = 0; i < width; i++) { pack.v[i] = x_load(id.x, i); }
  out[id.x] = largest<width>(pack);
}
