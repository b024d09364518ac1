@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  var outside: f32;
  for (var k = 0; k < 4; k++) {
    var inside: vec2f = vec2f();
    inside.x += outside;
  }
}
