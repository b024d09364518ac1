var<storage, read> q: array<vec4u>;
var<storage, read> x: array<vec4f>;

const BLOCKS = cols / 32;

// The four weights in the low half of a word, before their scale.
// With its top bit flipped, `bits` is `bits - 8` as a signed number.
fn four(word: u32) -> vec4f {
  let flipped = vec4i(bitcast<i32>(word ^ 0x8888));
  return vec4f((flipped << vec4u(28, 24, 20, 16)) >> vec4u(28));
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * ROWS;
  var sums: array<vec4f, ROWS / 4>;
  for (var i = lane; i < BLOCKS; i += LANES) {
    // A block of x has eight times the bytes of a block of weights,
    // so it stays in registers for ROWS rows.
    var kept: array<vec4f, 8>;
    @unroll for (var j = 0; j < 8; j++) { kept[j] = x[8 * i + j]; }

    // Past the edge the last row is read again, and never stored.
    @unroll for (var r = 0; r < ROWS; r++) {
      let at = min(first + r, rows - 1) * BLOCKS + i;
      let words = q[at];
      var block = 0.0;
      @unroll for (var j = 0; j < 4; j++) {
        block += dot(four(words[j]), kept[2 * j]);
        block += dot(four(words[j] >> 16), kept[2 * j + 1]);
      }
      sums[r / 4][r % 4] += block * scales[at];
    }
  }

  // Four rows share each barrier.
  @unroll for (var r = 0; r < ROWS; r += 4) {
    let all = workgroup_sum(sums[r / 4], lane);
    if (lane < 4) { y_store(first + r + lane, all[lane]); }
  }
}
