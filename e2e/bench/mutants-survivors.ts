// Why a mutant survives, by its id. Model-labelled: read from the kernels, and not proved.
const EXTRA_ZERO = 'Equivalent: the extra round loads past the shape, which gives 0, and adds that.';
const SPARE_BLOCK = 'Equivalent: the test only saves work, since loads are clamped and `c_store` drops the rest.';
const SPARE_STRIPS = 'Equivalent: the test only saves work, since loads are clamped and `store` has its own tests.';
const SPARE_OUTPUTS = 'Equivalent: the test only saves work, since loads are clamped and `out_store` drops the rest.';
const SQUARE = 'Equivalent: a square window has the same sum when it is transposed.';

export const REASONS: Record<string, string> = {
  'blur/layouts.wgsl:24:17 layout_load(zeroed, zero_window, i, j, 0) → layout_load(zeroed, zero_window, j, i, 0)':
    SQUARE,
  'blur/layouts.wgsl:25:17 layout_load(edged, edge_window, i, j, 0) → layout_load(edged, edge_window, j, i, 0)': SQUARE,
  'blur/layouts.wgsl:26:17 layout_load(tiled, tile_window, i, j, 0) → layout_load(tiled, tile_window, j, i, 0)': SQUARE,
  'blur/layouts.wgsl:27:17 layout_load(mirrored, fold_window, i, j, 0) → layout_load(mirrored, fold_window, j, i, 0)':
    SQUARE,
  'prefix-sum/blocked.wgsl:9:3 var sum = 0u → var sum = (0u + 1)':
    "Equivalent: only threads past the end keep it, and nothing uses the last block's total.",
  'prefix-sum/blocked.wgsl:11:30 gap < BLOCK → gap < (BLOCK + 1)':
    'Equivalent: in the extra round no lane reaches that far back.',
  'tuning/strip.wgsl:5:6 (first >= len) → false': SPARE_OUTPUTS,
  'tuning/strip.wgsl:5:7 first >= len → first >= (len + 1)': SPARE_OUTPUTS,
  'linear-relu/fused.wgsl:4:19 p < fan_in → p < (fan_in + 1)': EXTRA_ZERO,
  'linear-relu/parts.wgsl:5:19 p < inner → p < (inner + 1)': EXTRA_ZERO,
  'reduction-tree/serial.wgsl:4:19 i < width → i < (width + 1)': EXTRA_ZERO,
  'matmul/tiled.wgsl:14:24 start < k → start < (k + 1)': 'Equivalent: the extra tile is all zeros.',
  'matmul/register.wgsl:9:6 (row >= m || col >= n) → false': SPARE_BLOCK,
  'matmul/register.wgsl:9:7 row >= m || col >= n → row >= m': SPARE_BLOCK,
  'matmul/register.wgsl:9:7 row >= m || col >= n → col >= n': SPARE_BLOCK,
  'matmul/register.wgsl:9:7 row >= m → row >= (m + 1)': SPARE_BLOCK,
  'matmul/register.wgsl:9:19 col >= n → col >= (n + 1)': SPARE_BLOCK,
  'matmul/vectorized.wgsl:35:6 (row >= m || col >= N) → false': SPARE_STRIPS,
  'matmul/vectorized.wgsl:35:7 row >= m || col >= N → row >= m': SPARE_STRIPS,
  'matmul/vectorized.wgsl:35:7 row >= m || col >= N → col >= N': SPARE_STRIPS,
  'matmul/vectorized.wgsl:35:7 row >= m → row >= (m + 1)': SPARE_STRIPS,
  'matmul/vectorized.wgsl:35:19 col >= N → col >= (N + 1)': SPARE_STRIPS,
  'softmax/workgroup.wgsl:13:8 var i = lane → var i = (lane + 1)':
    'Equivalent: only element 0 is passed over, and `top` starts as that.',
};
