// WGSL has no recursion, but sum<16> and sum<8> are two functions.
fn sum<N>(row: u32, first: i32) -> f32 {
  @static if (N == 1) {
    return x_load(row, first);
  } else {
    return sum<N / 2>(row, first) + sum<N / 2>(row, first + N / 2);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  out_store(id.x, sum<width>(id.x, 0));
}
