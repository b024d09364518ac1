var<workgroup> tile: array<array<f32, TILE + 1>, TILE>;

@compute @workgroup_size(TILE, DOWN)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) local: vec3u,
) {
  // Past the edge, a load gives 0 and a store is dropped.
  let corner = group.xy * TILE;
  @unroll for (var j = 0; j < TILE; j += DOWN) {
    let i = local.y + j;
    tile[i][local.x] = x_load(corner.y + i, corner.x + local.x);
  }
  workgroupBarrier(); // The tile is full.
  @unroll for (var j = 0; j < TILE; j += DOWN) {
    let i = local.y + j;
    out_store(corner.x + i, corner.y + local.x, tile[local.x][i]);
  }
}
