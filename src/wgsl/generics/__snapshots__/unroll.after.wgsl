@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  switch 0 {
    default: {
      if (x[0] < 0) {
        break;
      }
      out[i] += x[0];
      if (x[1] < 0) {
        break;
      }
      out[i] += x[1];
      if (x[2] < 0) {
        break;
      }
      out[i] += x[2];
    }
  }
}
