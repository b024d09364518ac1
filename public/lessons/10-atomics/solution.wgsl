// Declared here, so that you can choose the type of its elements.
var<storage, read_write> tally: array<atomic<u32>>;

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
  let choice = votes[id.x];
  atomicAdd(&tally[choice], 1);
}
