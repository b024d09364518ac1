struct Level_4 {
  v: array<f32, 4>,
}

struct Level_2 {
  v: array<f32, 2>,
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var levels: Level_family;
  levels.e1.v[0] = levels.e0.v[3];
}

struct Level_family {
  e0: Level_4,
  e1: Level_2,
}
