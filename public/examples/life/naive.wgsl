@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || id.y >= h) {
    return;
  }
  var block = 0u;
  @unroll for (var i = 0u; i < 9; i++) {
    let x = (id.x + w + i % 3 - 1) % w;
    let y = (id.y + h + i / 3 - 1) % h;
    block += cells[y * w + x] / ALIVE;
  }
  let cell = cells[id.y * w + id.x];
  advance(id.xy, cell, block - cell / ALIVE);
}
