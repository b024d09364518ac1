fn min_own(a: u32) -> u32 {
  return a;
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let least = min_own(i);
}
