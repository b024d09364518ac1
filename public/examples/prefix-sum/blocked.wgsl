// A workgroup has a block of EACH × LANES vec4s. An included file says
// in what order its threads sit, and how they scan.
var<storage, read> x: array<vec4u>;
var<storage, read_write> out: array<vec4u>;

const BLOCK = EACH * LANES;

@compute @workgroup_size(LANES)
fn add_blocks(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let seat = take_seat(lane);
  let end = min((group.x + 1) * BLOCK, len / 4);
  var sum = vec4u();
  for (var i = group.x * BLOCK + seat; i < end; i += LANES) {
    sum += x[i];
  }
  let scan = workgroup_scan(dot(sum, vec4u(1)), seat);
  if (seat == 0) { totals[group.x] = scan.total; }
}

@compute @workgroup_size(LANES)
fn scan_blocks(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  // Blocks are few, so adding up the earlier ones here costs less
  // than a launch that scans their totals.
  let seat = take_seat(lane);
  var earlier = 0u;
  for (var i = seat; i < group.x; i += LANES) { earlier += totals[i]; }
  var carry = workgroup_scan(earlier, seat).total;

  let end = min((group.x + 1) * BLOCK, len / 4);
  for (var start = group.x * BLOCK; start < end; start += LANES) {
    let i = start + seat;
    var four = vec4u();
    if (i < end) { four = x[i]; }
    four += vec4u(0, four.xyz);
    four += vec4u(0, 0, four.xy);
    let scan = workgroup_scan(four.w, seat);
    if (i < end) { out[i] = four + carry + scan.before; }
    carry += scan.total;
  }
}
