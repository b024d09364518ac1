var<storage, read> q: array<i32>; // Signed words convert faster.
var<storage, read> x: array<vec4f>;

const BLOCKS = cols / 32;
const MASKS = vec4i(0xf, 0xf0, 0xf00, 0xf000);
const UNSHIFT = 1 / vec4f(1, 0x10, 0x100, 0x1000);

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * ROWS;

  // Past the edge the last row is read again, and never stored.
  var starts: array<u32, ROWS>;
  @unroll for (var r = 0; r < ROWS; r++) {
    starts[r] = min(first + r, rows - 1) * BLOCKS;
  }
  var sums: array<f32, ROWS>;
  for (var i = 0u; i < BLOCKS; i++) {
    var blocks: array<f32, ROWS>;
    var eights = 0.0; // Each weight is 8 too high, in every row alike.
    for (var j = 0u; j < 4; j++) {
      let low = x[8 * i + 2 * j];
      let high = x[8 * i + 2 * j + 1];
      eights += dot(low + high, vec4f(8));
      let by_low = low * UNSHIFT;
      let by_high = high * UNSHIFT;
      @unroll for (var r = 0; r < ROWS; r++) {
        let word = q[4 * (starts[r] + i) + j];
        blocks[r] += dot(vec4f(vec4i(word) & MASKS), by_low)
          + dot(vec4f(vec4i(word >> 16) & MASKS), by_high);
      }
    }
    @unroll for (var r = 0; r < ROWS; r++) {
      sums[r] += (blocks[r] - eights) * scales[starts[r] + i];
    }
  }
  @unroll for (var r = 0; r < ROWS; r++) { y_store(first + r, sums[r]); }
}
