// With `cols` 8, this division by zero would be a compile error, though it is never reached.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  if (cols > 8) {
    out[i] = f32(i / (cols - 8));
  }
}
