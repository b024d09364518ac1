// Each element of a family has its own type.
struct Level<N> {
  v: array<f32, N>,
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var levels: array<Level<(4 >> #0)>, 2>;
  levels[1].v[0] = levels[0].v[3];
}
