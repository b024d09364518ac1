var<workgroup> totals: array<u32, DIGITS>;

// An exclusive prefix sum of `starts`, in place, with a thread for each digit.
@compute @workgroup_size(DIGITS)
fn main(@builtin(local_invocation_index) digit: u32) {
  var total = 0u;
  for (var block = 0u; block < block_count(); block++) { total += starts[slot(digit, block)]; }
  totals[digit] = total;
  workgroupBarrier();

  var place = 0u;
  for (var lower = 0u; lower < digit; lower++) { place += totals[lower]; }
  for (var block = 0u; block < block_count(); block++) {
    let count = starts[slot(digit, block)];
    starts[slot(digit, block)] = place;
    place += count;
  }
}
