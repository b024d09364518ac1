@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  store_out(1, i32(i), load_x(1, i32(i) - 1));
}

fn load_x(i0: i32, i1: i32) -> f32 {
  var value = f32(0.0);
  if (u32(i0) < 4u) & (u32(i1) < 8u) {
    value = x[i0 * 8 + i1];
  }
  return value;
}

fn store_out(i0: i32, i1: i32, value: f32) {
  if (u32(i0) < 4u) & (u32(i1) < 8u) {
    out[i0 * 8 + i1] = value;
  }
}
