@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let before = rows;
  let rows_2 = i;
  let after = rows_2;
}
