// The matmul example's `blocked`, for any M × 4K by 4K × 4N product.
// An included file says what `left` and `right` hold, and how to
// `finish` a result. Each takes a row, and a column counted in vec4s.
const SIZE = 4 * SIDE * STEP;
var<workgroup> lefts: array<vec4<T>, SIZE>;
var<workgroup> rights: array<vec4<T>, SIZE>;

@compute @workgroup_size(SIDE, SIDE)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
) {
  let top = group.y * 4 * SIDE;
  let first = group.x * SIDE;
  var sums = mat4x4f(); // Each column holds a row of the result.

  for (var start = 0u; start < K; start += STEP) {
    for (var i = local.y * SIDE + local.x; i < SIZE; i += SIDE * SIDE) {
      let l = vec2u(top + i / STEP, start + i % STEP);
      let r = vec2u(4 * start + i / SIDE, first + i % SIDE);
      lefts[i] = vec4<T>();
      rights[i] = vec4<T>();
      if (l.x < M && l.y < K) { lefts[i] = left(l.x, l.y); }
      if (r.x < 4 * K && r.y < N) { rights[i] = right(r.x, r.y); }
    }
    workgroupBarrier(); // The tiles are full.

    for (var i = 0u; i < STEP; i++) {
      var l: mat4x4f;
      var r: mat4x4f;
      @unroll for (var j = 0; j < 4; j++) {
        l[j] = vec4f(lefts[(4 * local.y + j) * STEP + i]);
        r[j] = vec4f(rights[(4 * i + j) * SIDE + local.x]);
      }
      sums += r * l;
    }
    workgroupBarrier(); // Nobody still reads them.
  }

  let col = first + local.x;
  @unroll for (var j = 0; j < 4; j++) {
    let row = top + 4 * local.y + j;
    if (row < M && col < N) { finish(row, col, sums[j]); }
  }
}
