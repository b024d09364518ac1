// Writes each element of x as three signed bytes, which are the digits
// of its size in base 128, in units that its block shares.
var<storage, read> x: array<vec4f>;

const BLOCKS = cols / 32;
var<workgroup> fours: array<vec4f, 64>;

@compute @workgroup_size(64)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let block = id.x / 8;
  if (block < BLOCKS) { fours[lane] = x[id.x]; }
  workgroupBarrier(); // Eight blocks are there.
  if (block >= BLOCKS) { return; }

  var tops = vec4f(0x1p-100); // A block of zeros needs a unit too.
  @unroll for (var j = 0; j < 8; j++) {
    tops = max(tops, abs(fours[lane / 8 * 8 + j]));
  }
  let unit = max(max(tops.x, tops.y), max(tops.z, tops.w)) / 127;
  if (lane % 8 == 0) { units[block] = unit; }

  // A mask takes a word's even weights or its odd ones, so the
  // elements are packed to match.
  let low = fours[lane / 2 * 2];
  let high = fours[lane / 2 * 2 + 1];
  let odd = lane % 2;
  let evens = vec4f(low.xz, high.xz);
  let odds = vec4f(low.yw, high.yw);
  var rest = select(evens, odds, odd == 1) / unit;
  @unroll for (var place = 0; place < 3; place++) {
    let digit = round(rest);
    digits_store(place, odd, id.x / 2, pack4xI8(vec4i(digit)));
    rest = (rest - digit) * 128;
  }
}
