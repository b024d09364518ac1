// A declaration that hides a built-in steps aside.
fn min(a: u32) -> u32 {
  return a;
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let least = min(i);
}
