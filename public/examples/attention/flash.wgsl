var<storage, read> q: array<vec4<T>>;
var<storage, read> k: array<vec4<T>>;
var<storage, read> v: array<vec4<T>>;
var<storage, read_write> out: array<vec4<T>>;

const D = dim / 4;
var<workgroup> keys: array<vec4<T>, KEYS * D>;
var<workgroup> values: array<vec4<T>, KEYS * D>;

@compute @workgroup_size(QUERIES)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  // A thread past the edge still helps to load, and stores nothing.
  let mine = (id.y * seq + min(id.x, seq - 1)) * D;
  var query: array<vec4f, D>;
  @unroll for (var d = 0; d < D; d++) {
    query[d] = vec4f(q[mine + d]) * inverseSqrt(f32(dim));
  }

  var top = -0x1p126;
  var total = 0.0;
  var sums: array<vec4f, D>;
  for (var start = 0u; start < seq; start += KEYS) {
    let count = min(seq - start, KEYS);
    for (var i = lane; i < count * D; i += QUERIES) {
      keys[i] = k[(id.y * seq + start) * D + i];
      values[i] = v[(id.y * seq + start) * D + i];
    }
    workgroupBarrier(); // The tiles are full.

    var scores: array<f32, KEYS>;
    var higher = top;
    for (var j = 0u; j < count; j++) {
      var score = 0.0;
      @unroll for (var d = 0; d < D; d++) {
        score += dot(query[d], vec4f(keys[j * D + d]));
      }
      scores[j] = score;
      higher = max(higher, score);
    }
    let fade = exp(top - higher);
    top = higher;
    total *= fade;
    @unroll for (var d = 0; d < D; d++) { sums[d] *= fade; }

    for (var j = 0u; j < count; j++) {
      let weight = exp(scores[j] - top);
      total += weight;
      @unroll for (var d = 0; d < D; d++) {
        sums[d] += weight * vec4f(values[j * D + d]);
      }
    }
    workgroupBarrier(); // Nobody still reads them.
  }

  if (id.x >= seq) { return; }
  @unroll for (var d = 0; d < D; d++) {
    out[mine + d] = vec4<T>(sums[d] / total);
  }
}
