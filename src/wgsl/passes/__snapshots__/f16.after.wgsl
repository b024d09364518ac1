enable f16;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let half = f16(i);
}
