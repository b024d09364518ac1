// A local that hides a name which a pass needs is renamed.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let before = rows;
  let rows = i;
  let after = rows;
}
