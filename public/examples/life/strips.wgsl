// A cell, and how many live of it and the two beside it.
struct Row {
  cell: u32,
  live: u32,
}

fn row(x: u32, y: u32) -> Row {
  let left = cells[y * w + select(x - 1, w - 1, x == 0)];
  let right = cells[y * w + select(x + 1, 0, x == w - 1)];
  let cell = cells[y * w + x];
  return Row(cell, ((left & ALIVE) + (cell & ALIVE) + (right & ALIVE)) >> 7);
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let top = 4 * id.y;
  if (id.x >= w || top >= h) {
    return;
  }
  var above = row(id.x, select(top - 1, h - 1, top == 0));
  var here = row(id.x, top);
  @unroll for (var i = 0u; i < 4; i++) {
    let y = top + i;
    let below = row(id.x, select(y + 1, 0, y + 1 >= h));
    if (y < h) {
      advance(vec2u(id.x, y), here.cell, above.live + here.live + below.live - (here.cell >> 7));
    }
    above = here;
    here = below;
  }
}
