@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let x = id.x;
  let top = 4 * id.y;
  if (x >= w || top >= h) {
    return;
  }
  let left = select(x - 1, w - 1, x == 0);
  let right = select(x + 1, 0, x == w - 1);
  var above = field[select(top - 1, h - 1, top == 0) * w + x];
  var here = field[top * w + x];
  @unroll for (var i = 0u; i < 4; i++) {
    let y = top + i;
    let below = field[select(y + 1, 0, y + 1 >= h) * w + x];
    if (y < h) {
      react(vec2u(x, y), here, field[y * w + left] + field[y * w + right] + above + below);
    }
    above = here;
    here = below;
  }
}
