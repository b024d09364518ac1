fn shared_helper() {}

fn unused() {}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  shared_helper();
}
