fn cell(x: u32, y: u32) -> vec2f {
  return field[(y % h) * w + x % w];
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= w || id.y >= h) {
    return;
  }
  let beside = cell(id.x + w - 1, id.y) + cell(id.x + 1, id.y);
  react(id.xy, cell(id.x, id.y), beside + cell(id.x, id.y + h - 1) + cell(id.x, id.y + 1));
}
