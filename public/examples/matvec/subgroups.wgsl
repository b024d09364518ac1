enable subgroups;

var<workgroup> parts: array<vec4f, LANES>;

// The sum of every thread's value. It assumes nothing of a
// subgroup's size, or of which threads make one up.
fn workgroup_sum(value: vec4f, lane: u32) -> vec4f {
  let ours = subgroupAdd(value);
  let rank = subgroupExclusiveAdd(1u);
  let size = subgroupAdd(1u);
  workgroupBarrier(); // Nobody still reads an earlier call's parts.
  parts[lane] = select(vec4f(), ours, rank == 0);
  workgroupBarrier();
  var sum = vec4f();
  for (var i = rank; i < LANES; i += size) { sum += parts[i]; }
  return subgroupAdd(sum);
}
