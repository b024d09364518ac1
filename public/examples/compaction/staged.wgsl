var<storage, read_write> count: atomic<u32>;

var<workgroup> own_count: atomic<u32>;
var<workgroup> first_place: u32;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  // No thread returns early, since all must reach the barriers.
  let keeps = id.x < len && x[id.x] > threshold;
  var rank = 0u;
  if (keeps) { rank = atomicAdd(&own_count, 1u); }
  workgroupBarrier();

  if (lane == 0u) { first_place = atomicAdd(&count, atomicLoad(&own_count)); }
  workgroupBarrier();

  if (keeps) {
    kept[first_place + rank] = x[id.x];
    index[first_place + rank] = id.x;
  }
}
