@compute @workgroup_size(8, 8)
fn score(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= seq || id.y >= seq) { return; }
  let query = id.z * seq + id.y;
  let key = id.z * seq + id.x;
  var sum = 0.0;
  for (var d = 0u; d < dim; d++) {
    sum += q[query * dim + d] * k[key * dim + d];
  }
  scores[query * seq + id.x] = sum * inverseSqrt(f32(dim));
}

@compute @workgroup_size(64)
fn soften(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= heads * seq) { return; }
  let row = id.x * seq;
  var top = scores[row];
  for (var i = row; i < row + seq; i++) { top = max(top, scores[i]); }
  var sum = 0.0;
  for (var i = row; i < row + seq; i++) { sum += exp(scores[i] - top); }
  for (var i = row; i < row + seq; i++) {
    scores[i] = exp(scores[i] - top) / sum;
  }
}

@compute @workgroup_size(8, 8)
fn blend(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= dim || id.y >= seq) { return; }
  let query = id.z * seq + id.y;
  var sum = 0.0;
  for (var i = 0u; i < seq; i++) {
    sum += scores[query * seq + i] * v[(id.z * seq + i) * dim + id.x];
  }
  out[query * dim + id.x] = sum;
}
