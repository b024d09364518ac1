var<workgroup> parts: array<vec4f, LANES>;

// The sum of every thread's value, in log2(LANES) iterations.
fn workgroup_sum(value: vec4f, lane: u32) -> vec4f {
  parts[lane] = value;
  @unroll for (var reach = LANES / 2; reach > 0; reach /= 2) {
    workgroupBarrier();
    if (lane < reach) { parts[lane] += parts[lane + reach]; }
  }
  return workgroupUniformLoad(&parts[0]);
}
