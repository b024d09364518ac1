fn half() -> u32 { return (len + 1) / 2; }

@compute @workgroup_size(256)
fn first(@builtin(global_invocation_id) id: vec3u) {
  // Past the end, a load gives 0 and a store is dropped.
  sums_store(id.x, x_load(id.x) + x_load(id.x + half()));
}

// How many sums are left after some rounds.
fn left(rounds: u32) -> u32 { return ((half() - 1) >> rounds) + 1; }

@compute @workgroup_size(256)
fn halve(@builtin(global_invocation_id) id: vec3u) {
  let other = id.x + left(iteration + 1);
  if (other < left(iteration)) { sums[id.x] += sums[other]; }
}

@compute @workgroup_size(1)
fn last() { total[0] = sums[0]; }
