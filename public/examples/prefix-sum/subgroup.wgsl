enable subgroups;

var<storage, read> x: array<vec4u>;
var<storage, read_write> out: array<vec4u>;
var<workgroup> seated: atomic<u32>;
var<workgroup> parts: array<u32, BLOCK / 4>;

@compute @workgroup_size(BLOCK / 4)
fn scan_blocks(@builtin(workgroup_id) block: vec3u) {
  // WGSL does not say which threads make up a subgroup, so each
  // subgroup claims a run of seats, and its threads sit in order.
  let rank = subgroupExclusiveAdd(1u);
  let size = subgroupAdd(1u);
  var claimed = 0u;
  if (rank == 0) { claimed = atomicAdd(&seated, size); }
  let first = subgroupAdd(claimed);
  let seat = first + rank;

  let i = block.x * (BLOCK / 4) + seat;
  var four = vec4u();
  if (i < len / 4) { four = x[i]; }
  four += vec4u(0, four.xyz);
  four += vec4u(0, 0, four.xy);
  let ours = subgroupAdd(four.w);
  four += subgroupExclusiveAdd(four.w);

  parts[seat] = select(0, ours, rank == 0);
  workgroupBarrier(); // Every subgroup's sum is there.
  var before = 0u;
  for (var j = rank; j < first; j += size) { before += parts[j]; }
  four += subgroupAdd(before);

  if (i < len / 4) { out[i] = four; }
  if (seat == BLOCK / 4 - 1) { totals[block.x] = four.w; }
}
