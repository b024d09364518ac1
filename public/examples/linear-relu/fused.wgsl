@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var p = 0; p < fan_in; p++) {
    sum += x_load(id.y, p) * w_load(p, id.x);
  }
  y_store(id.y, id.x, max(sum + bias_load(id.x), 0.0));
}
