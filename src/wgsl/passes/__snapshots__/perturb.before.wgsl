// An inexact built-in gains the error that WGSL allows it.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out[i] = exp(x[i]);
}
