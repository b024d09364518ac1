var<storage, read> q: array<vec4u>;
var<storage, read> x: array<vec4f>;

const BLOCKS = cols / 32;

// The four weights in the low half of a word, before their scale.
fn four(word: u32) -> vec4f {
  return vec4f((vec4u(word) >> vec4u(0, 4, 8, 12)) & vec4u(15)) - 8;
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  var sum = 0.0;
  for (var i = lane; i < BLOCKS; i += LANES) {
    let words = q[group.x * BLOCKS + i];
    var block = 0.0;
    @unroll for (var j = 0; j < 4; j++) {
      block += dot(four(words[j]), x[8 * i + 2 * j]);
      block += dot(four(words[j] >> 16), x[8 * i + 2 * j + 1]);
    }
    sum += block * scales[group.x * BLOCKS + i];
  }
  let all = workgroup_sum(sum, lane);
  if (lane == 0) { y[group.x] = all; }
}
