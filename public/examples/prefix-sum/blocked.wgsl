var<workgroup> sums: array<u32, BLOCK>;

@compute @workgroup_size(BLOCK)
fn scan_blocks(
  @builtin(workgroup_id) block: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let i = block.x * BLOCK + lane;
  var sum = 0u;
  if (i < len) { sum = x[i]; }
  @unroll for (var gap = 1u; gap < BLOCK; gap *= 2) {
    sums[lane] = sum;
    workgroupBarrier(); // Every sum of this iteration is there.
    if (lane >= gap) { sum += sums[lane - gap]; }
    workgroupBarrier(); // Nobody still reads them.
  }
  if (i < len) { out[i] = sum; }
  if (lane == BLOCK - 1) { totals[block.x] = sum; }
}

// Each total becomes the sum of the blocks before it.
@compute @workgroup_size(1)
fn scan_totals() {
  var sum = 0u;
  for (var i = 0u; i < arrayLength(&totals); i++) {
    let total = totals[i];
    totals[i] = sum;
    sum += total;
  }
}

@compute @workgroup_size(BLOCK)
fn add_totals(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < len) { out[id.x] += totals[id.x / BLOCK]; }
}
