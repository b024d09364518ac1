var<storage, read> q: array<vec4f>;
var<storage, read> k: array<vec4f>;
var<storage, read> v: array<vec4f>;
var<storage, read_write> out: array<vec4f>;

const D = dim / 4;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= seq) { return; }
  let mine = (id.y * seq + id.x) * D;
  var query: array<vec4f, D>;
  @unroll for (var d = 0; d < D; d++) {
    query[d] = q[mine + d] * inverseSqrt(f32(dim));
  }

  // `total` and `sums` are always weighted by exp(score - top).
  var top = -0x1p126;
  var total = 0.0;
  var sums: array<vec4f, D>;
  for (var key = 0u; key < seq; key++) {
    let at = (id.y * seq + key) * D;
    var score = 0.0;
    @unroll for (var d = 0; d < D; d++) {
      score += dot(query[d], k[at + d]);
    }
    let higher = max(top, score);
    let fade = exp(top - higher);
    let weight = exp(score - higher);
    top = higher;
    total = total * fade + weight;
    @unroll for (var d = 0; d < D; d++) {
      sums[d] = sums[d] * fade + weight * v[at + d];
    }
  }
  @unroll for (var d = 0; d < D; d++) { out[mine + d] = sums[d] / total; }
}
