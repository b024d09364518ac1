// An operand's accessors read and write by the contract's layout.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  out_store(1, i, x_load(1, i32(i) - 1));
}
