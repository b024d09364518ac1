// a, b, c, m, k and n come from the contract.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y;
  let col = id.x;
  if (row >= m || col >= n) { return; }

  var sum = 0.0;
  for (var i = 0u; i < k; i++) {
    sum += a[row * k + i] * b[i * n + col];
  }
  c[row * n + col] = sum;
}
