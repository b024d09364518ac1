var<storage, read> x: array<vec4<T>>;
var<storage, read_write> out: array<vec4<T>>;

const COLS = cols / 4; // Counted in blocks.

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= COLS) { return; }
  let end = min((id.y + 1) * EACH, rows / 4);
  for (var row = id.y * EACH; row < end; row++) {
    let at = 4 * row * COLS + id.x;
    let block = transpose(
      mat4x4(x[at], x[at + COLS], x[at + 2 * COLS], x[at + 3 * COLS]),
    );
    @unroll for (var i = 0; i < 4; i++) {
      out[(4 * id.x + i) * (rows / 4) + row] = block[i];
    }
  }
}
