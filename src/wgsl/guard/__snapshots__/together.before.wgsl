// A workgroup leaves a loop with a barrier together.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  for (var k = 0; k < cols; k++) {
    workgroupBarrier();
    out[i] += x[k];
  }
}
