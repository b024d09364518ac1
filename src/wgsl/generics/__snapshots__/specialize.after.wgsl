struct Tile_f32_8 {
  v: array<f32, 8>,
}

struct Tile_u32_2 {
  v: array<u32, 2>,
}

fn last_u32_2(tile: Tile_u32_2) -> u32 {
  return tile.v[2 - 1];
}

fn last_f32_8(tile: Tile_f32_8) -> f32 {
  return tile.v[8 - 1];
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var wide: Tile_f32_8;
  var narrow: Tile_u32_2;
  out[last_u32_2(narrow)] = last_f32_8(wide);
}
