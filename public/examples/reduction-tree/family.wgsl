struct Level<N> { sums: array<f32, N> }

fn halved<N>(wide: Level<N>) -> Level<N / 2> {
  var narrow: Level<N / 2>;
  @unroll for (var i = 0; i < N / 2; i++) {
    narrow.sums[i] = wide.sums[2 * i] + wide.sums[2 * i + 1];
  }
  return narrow;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // #0 is the index into the array: element k is width >> k wide.
  var tree: array<Level<(width >> #0)>, DEPTH + 1>;
  @unroll for (var i = 0; i < width; i++) {
    tree[0].sums[i] = x_load(id.x, i);
  }
  // One call, and another type in each iteration.
  @unroll for (var k = 0u; k < DEPTH; k++) {
    tree[k + 1] = halved<(width >> k)>(tree[k]);
  }
  out_store(id.x, tree[DEPTH].sums[0]);
}
