// The body is written out for each value of the counter, and a `break` still leaves.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  @unroll for (var k = 0; k < 3; k++) {
    if (x[k] < 0) {
      break;
    }
    out[i] += x[k];
  }
}
