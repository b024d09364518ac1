@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y * 4;
  let col = id.x * 4;
  if (row >= m || col >= n) { return; }

  // Past the edge, the last row or column is read again.
  // Those sums are never stored.
  let rows = min(row + vec4u(0, 1, 2, 3), vec4u(m - 1)) * k;
  let cols = min(col + vec4u(0, 1, 2, 3), vec4u(n - 1));

  var sums = mat4x4f(); // sums[r] is row r of the block.
  for (var i = 0u; i < k; i++) {
    let at = i * n + cols;
    let right = vec4f(b[at.x], b[at.y], b[at.z], b[at.w]);
    sums += mat4x4f(
      a[rows.x + i] * right,
      a[rows.y + i] * right,
      a[rows.z + i] * right,
      a[rows.w + i] * right,
    );
  }

  for (var r = 0u; r < min(4, m - row); r++) {
    for (var j = 0u; j < min(4, n - col); j++) {
      c[(row + r) * n + col + j] = sums[r][j];
    }
  }
}
