// For each digit, a bit for each thread of the block whose key has it.
var<workgroup> holders: array<array<atomic<u32>, BLOCK / 32u>, DIGITS>;

fn mark(i: u32, lane: u32) {
  if (i < len) { atomicOr(&holders[digit_of(sorted[i])][lane / 32u], 1u << (lane % 32u)); }
  workgroupBarrier();
}

// How many of the threads before `lane` have this digit.
fn holders_before(digit: u32, lane: u32) -> u32 {
  let low = extractBits(atomicLoad(&holders[digit][0]), 0u, min(lane, 32u));
  let high = extractBits(atomicLoad(&holders[digit][1]), 0u, max(lane, 32u) - 32u);
  return countOneBits(low) + countOneBits(high);
}

@compute @workgroup_size(BLOCK)
fn tally(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  mark(group.x * BLOCK + lane, lane);
  if (lane < DIGITS) { starts[slot(lane, group.x)] = holders_before(lane, BLOCK); }
}

@compute @workgroup_size(BLOCK)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let i = group.x * BLOCK + lane;
  mark(i, lane);
  if (i >= len) { return; }
  let digit = digit_of(sorted[i]);
  let place = starts[slot(digit, group.x)] + holders_before(digit, lane);
  next_sorted[place] = sorted[i];
  next_origin[place] = origin[i];
}
