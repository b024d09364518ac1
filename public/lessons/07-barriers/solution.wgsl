var<workgroup> ring: array<f32, 8>;

@compute @workgroup_size(8)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  ring[lane] = x[group.x * 8 + lane];
  workgroupBarrier();

  for (var step = 0; step < 3; step++) {
    let left = ring[(lane + 7) % 8];
    let right = ring[(lane + 1) % 8];
    workgroupBarrier(); // Everyone has read the old values.
    ring[lane] = (left + right) / 2;
    workgroupBarrier(); // Everyone has written the new ones.
  }
  out[group.x * 8 + lane] = ring[lane];
}
