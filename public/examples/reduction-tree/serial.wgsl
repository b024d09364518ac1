@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var i = 0; i < width; i++) { sum += x_load(id.x, i); }
  out_store(id.x, sum);
}
