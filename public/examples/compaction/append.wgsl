var<storage, read_write> count: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= len) { return; }
  let value = x[id.x];
  if (value > threshold) {
    let place = atomicAdd(&count, 1u);
    kept[place] = value;
    index[place] = id.x;
  }
}
