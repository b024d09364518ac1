enable subgroups;

var<workgroup> parts: array<f32, LANES>;

// The sum of every thread's value. It assumes nothing of a
// subgroup's size, or of which threads make one up.
fn workgroup_sum(value: f32, lane: u32) -> f32 {
  let ours = subgroupAdd(value);
  let rank = subgroupExclusiveAdd(1u);
  let size = subgroupAdd(1u);
  workgroupBarrier(); // Nobody still reads an earlier call's parts.
  parts[lane] = select(0, ours, rank == 0);
  workgroupBarrier();
  var sum = 0.0;
  for (var i = rank; i < LANES; i += size) { sum += parts[i]; }
  return subgroupAdd(sum);
}
