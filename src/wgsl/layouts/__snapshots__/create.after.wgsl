@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = load_x(i32(i), 1);
}

fn load_x(i0: i32, i1: i32) -> f32 {
  let at0 = i0 + 2;
  return x[clamp(at0, 0, 7) + clamp(i1, 0, 3) * 8];
}
