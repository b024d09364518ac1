// A `var` in a loop is zeroed in each iteration.
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var outside: f32;
  for (var k = 0; k < 4; k++) {
    var inside: vec2f;
    inside.x += outside;
  }
}
