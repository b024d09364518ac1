@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = i32(id.y);
  let col = i32(id.x);
  if (row >= rows || col >= cols) { return; }

  let image = create_layout(shape(rows, cols), clamp_to_edge);
  var sum = 0.0;
  for (var r = row - 1; r <= row + 1; r++) {
    for (var c = col - 1; c <= col + 1; c++) {
      sum += layout_load(x, image, r, c);
    }
  }
  out[row * cols + col] = sum / 9;
}
