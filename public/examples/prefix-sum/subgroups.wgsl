enable subgroups;

var<workgroup> seated: atomic<u32>;
var<workgroup> parts: array<u32, LANES>;

// The sum of the values in the seats before this one, and in all.
struct Scan { before: u32, total: u32 }

// WGSL does not say which threads make up a subgroup, so each
// subgroup claims a run of seats, and its threads sit in order.
fn take_seat(lane: u32) -> u32 {
  let rank = subgroupExclusiveAdd(1u);
  let size = subgroupAdd(1u);
  var claimed = 0u;
  if (rank == 0) { claimed = atomicAdd(&seated, size); }
  return subgroupAdd(claimed) + rank;
}

fn workgroup_scan(value: u32, seat: u32) -> Scan {
  let rank = subgroupExclusiveAdd(1u);
  let size = subgroupAdd(1u);
  let ours = subgroupAdd(value);
  workgroupBarrier(); // Nobody still reads an earlier call's parts.
  parts[seat] = select(0, ours, rank == 0);
  workgroupBarrier(); // Every subgroup's sum is there.

  var before = 0u;
  var total = 0u;
  for (var i = rank; i < LANES; i += size) {
    let part = parts[i];
    before += select(0, part, i < seat - rank);
    total += part;
  }
  let within = subgroupExclusiveAdd(value);
  return Scan(subgroupAdd(before) + within, subgroupAdd(total));
}
