struct Pack<N> { v: array<f32, N> }

// Keeps the larger of each pair.
fn fold<N>(pack: Pack<N>) -> Pack<N / 2> {
  var half: Pack<N / 2>;
  @unroll for (var i = 0; i < N / 2; i++) {
    half.v[i] = max(pack.v[i], pack.v[i + N / 2]);
  }
  return half;
}

// N is a power of two. main.wgsl calls this.
fn largest<N>(pack: Pack<N>) -> f32 {
  return fold<N>(pack).v[0];
}
