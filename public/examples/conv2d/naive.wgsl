@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= cout || id.y >= width) { return; }
  let window = layout_slice(x_layout, id.z - size / 2, id.y - size / 2, 0);

  var sum = 0.0;
  for (var i = 0u; i < size; i++) {
    for (var j = 0u; j < size; j++) {
      for (var c = 0u; c < cin; c++) {
        let weight = w[((i * size + j) * cin + c) * cout + id.x];
        sum += layout_load(x, window, i, j, c) * weight;
      }
    }
  }
  y_store(id.z, id.y, id.x, sum);
}
