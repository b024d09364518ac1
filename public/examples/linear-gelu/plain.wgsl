fn product(row: u32, col: u32) -> f32 {
  var sum = 0.0;
  for (var i = 0u; i < k; i++) { sum += x[row * k + i] * w[i * n + col]; }
  return sum;
}

// Past the edge, a load gives 0 and a store is dropped.
@compute @workgroup_size(8, 8)
fn multiply(@builtin(global_invocation_id) id: vec3u) {
  if (id.y >= m || id.x >= n) { return; }
  products_store(id.y, id.x, product(id.y, id.x));
}

@compute @workgroup_size(8, 8)
fn add_bias(@builtin(global_invocation_id) id: vec3u) {
  shifted_store(id.y, id.x, products_load(id.y, id.x) + bias_load(id.x));
}

@compute @workgroup_size(8, 8)
fn activate(@builtin(global_invocation_id) id: vec3u) {
  y_store(id.y, id.x, gelu<f32>(shifted_load(id.y, id.x)));
}

@compute @workgroup_size(8, 8)
fn fused(@builtin(global_invocation_id) id: vec3u) {
  if (id.y >= m || id.x >= n) { return; }
  y_store(id.y, id.x, gelu<f32>(product(id.y, id.x) + bias[id.x]));
}
