var<workgroup> sums: array<u32, LANES>;

// The sum of the values in the seats before this one, and in all.
struct Scan { before: u32, total: u32 }

fn take_seat(lane: u32) -> u32 { return lane; }

fn workgroup_scan(value: u32, seat: u32) -> Scan {
  var sum = value;
  @unroll for (var gap = 1u; gap < LANES; gap *= 2) {
    sums[seat] = sum;
    workgroupBarrier(); // Every sum of this iteration is there.
    if (seat >= gap) { sum += sums[seat - gap]; }
    workgroupBarrier(); // Nobody still reads them.
  }
  sums[seat] = sum;
  return Scan(sum - value, workgroupUniformLoad(&sums[LANES - 1]));
}
