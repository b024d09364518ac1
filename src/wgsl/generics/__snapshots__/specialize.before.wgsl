// Each use of a generic gets its own copy.
struct Tile<E, N> {
  v: array<E, N>,
}

fn last<E, N>(tile: Tile<E, N>) -> E {
  return tile.v[N - 1];
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var wide: Tile<f32, cols>;
  var narrow: Tile<u32, 2>;
  out[last<u32, 2>(narrow)] = last<f32, cols>(wide);
}
