// Only the branch that is taken is specialized, which ends the recursion.
fn sum<N>(first: u32) -> f32 {
  @static if (N == 1) {
    return x[first];
  } else {
    return sum<(N / 2)>(first) + sum<(N / 2)>(first + N / 2);
  }
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = sum<4>(4 * i);
}
