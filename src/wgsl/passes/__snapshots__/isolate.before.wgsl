// Another entry point goes, with what it alone needs. What nothing uses stays.
fn shared_helper() {}
fn other_helper() {}
fn unused() {}

@compute @workgroup_size(1)
fn other() {
  shared_helper();
  other_helper();
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  shared_helper();
}
