var<storage, read_write> scores: array<vec4f>;

// The division is left to `blend`, which has fewer numbers to divide.
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= heads * seq) { return; }
  let first = id.x * (seq / 4);
  var tops = scores[first];
  for (var i = first; i < first + seq / 4; i++) {
    tops = max(tops, scores[i]);
  }
  let top = max(max(tops.x, tops.y), max(tops.z, tops.w));
  var sums = vec4f();
  for (var i = first; i < first + seq / 4; i++) {
    let weights = exp(scores[i] - top);
    scores[i] = weights;
    sums += weights;
  }
  scales[id.x] = 1 / dot(sums, vec4f(1));
}
