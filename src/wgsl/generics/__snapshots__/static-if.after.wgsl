fn sum_4(first: u32) -> f32 {
  return sum_2(first) + sum_2(first + 4 / 2);
}

fn sum_2(first: u32) -> f32 {
  return sum_1(first) + sum_1(first + 2 / 2);
}

fn sum_1(first: u32) -> f32 {
  return x[first];
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = sum_4(4 * i);
}
