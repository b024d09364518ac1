@compute @workgroup_size(16)
fn tally(@builtin(global_invocation_id) id: vec3u) {
  let block = id.x;
  if (block >= block_count()) { return; }
  var counts: array<u32, DIGITS>;
  for (var i = block * BLOCK; i < min((block + 1u) * BLOCK, len); i++) { counts[digit_of(sorted[i])]++; }
  for (var digit = 0u; digit < DIGITS; digit++) { starts[slot(digit, block)] = counts[digit]; }
}

@compute @workgroup_size(16)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  let block = id.x;
  if (block >= block_count()) { return; }
  var moved: array<u32, DIGITS>;
  for (var i = block * BLOCK; i < min((block + 1u) * BLOCK, len); i++) {
    let digit = digit_of(sorted[i]);
    let place = starts[slot(digit, block)] + moved[digit];
    moved[digit]++;
    next_sorted[place] = sorted[i];
    next_origin[place] = origin[i];
  }
}
