// Each entry point sees the names of its own section.
@compute @workgroup_size(8, 8)
fn matmul(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var p = 0; p < inner; p++) {
    sum += a_load(id.y, p) * b_load(p, id.x);
  }
  c_store(id.y, id.x, sum);
}

@compute @workgroup_size(8, 8)
fn add_bias(@builtin(global_invocation_id) id: vec3u) {
  y_store(id.y, id.x, x_load(id.y, id.x) + bias_load(id.x));
}

@compute @workgroup_size(8, 8)
fn relu(@builtin(global_invocation_id) id: vec3u) {
  y_store(id.y, id.x, max(x_load(id.y, id.x), 0.0));
}
