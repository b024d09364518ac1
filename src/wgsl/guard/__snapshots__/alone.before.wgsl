// A thread leaves a loop with no barrier by itself.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  while (out[i] < 1) {
    out[i] += x[i];
  }
}
