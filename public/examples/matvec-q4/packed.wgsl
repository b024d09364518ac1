var<storage, read> q: array<vec4u>;
var<storage, read> digits: array<vec4u>;

const BLOCKS = cols / 32;
const HIGH = vec4u(0xf0f0f0f0);

// Sixteen products of signed bytes, four to an instruction.
fn dot16(a: vec4u, b: vec4u) -> i32 {
  return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y)
    + dot4I8Packed(a.z, b.z) + dot4I8Packed(a.w, b.w);
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let first = group.x * ROWS;
  var sums: array<vec4f, ROWS / 4>;
  for (var i = lane; i < BLOCKS; i += LANES) {
    var kept: array<vec4u, 6>;
    @unroll for (var j = 0; j < 6; j++) {
      kept[j] = digits[j * BLOCKS + i];
    }
    let unit = units[i] / 16;

    // Past the edge the last row is read again, and never stored.
    @unroll for (var r = 0; r < ROWS; r++) {
      let at = min(first + r, rows - 1) * BLOCKS + i;
      // In the high half of a signed byte, and with its top bit
      // flipped, `bits` is 16 * (bits - 8).
      let words = q[at] ^ vec4u(0x88888888);
      let evens = (words << vec4u(4)) & HIGH;
      let odds = words & HIGH;
      var block = 0.0;
      @unroll for (var j = 4; j >= 0; j -= 2) {
        let whole = dot16(evens, kept[j]) + dot16(odds, kept[j + 1]);
        block = block / 128 + f32(whole);
      }
      sums[r / 4][r % 4] += block * unit * scales[at];
    }
  }

  // Four rows share each barrier.
  @unroll for (var r = 0; r < ROWS; r += 4) {
    let all = workgroup_sum(sums[r / 4], lane);
    if (lane < 4) { y_store(first + r + lane, all[lane]); }
  }
}
