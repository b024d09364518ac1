@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = i32(id.y);
  let col = i32(id.x);

  // The flame moves along the bottom.
  let flame = i32(tick % cols);
  let near = abs(col - flame) < 6;
  let lit = near && row >= rows - 2;

  let below = before_load(row + 1, col - 1)
    + before_load(row + 1, col)
    + before_load(row + 1, col + 1);
  let heat = keep * below / 3;
  after_store(row, col, select(heat, 1.0, lit));
}
