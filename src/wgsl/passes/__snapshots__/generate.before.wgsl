// The contract's names that are used get declarations. `rows` is not used.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  if (i < cols) {
    out[i] = T(gain) * x[i];
  }
}
