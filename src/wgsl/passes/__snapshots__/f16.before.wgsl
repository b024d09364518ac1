// With an F16 operand, code that names the type gets the directive.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  let half = f16(i);
}
