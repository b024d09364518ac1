// Why a mutant that survives is still right. Model-labelled: read from the kernels, and not proved.
import type { Mutant } from './mutants-examples.ts';

/** The changes to `if (row >= m || col >= n) { return; }` that let more threads through. */
const letsMoreThrough = (line: string, row: string, col: string): string[] => [
  `${line}:6 `,
  `${line}:7 row >= ${row} || `,
  `${line}:7 row >= ${row} → row >= (${row} + 1)`,
  `${line}:${18 + row.length} col >= ${col} → col >= (${col} + 1)`,
];

/** For each reason, how the ids of its mutants start. */
const REASONS: Record<string, string[]> = {
  'The test only saves work, since loads are clamped and stores are dropped or have tests of their own.': [
    'attention/flash.wgsl:107:8 ',
    'attention/flash.wgsl:107:9 first < seq → first < (seq + 1)',
    'attention/flash.wgsl:123:8 ',
    'attention/flash.wgsl:123:9 first < seq → first < (seq + 1)',
    'attention/tile.wgsl:7:6 ',
    'attention/tile.wgsl:7:7 row >= M → row >= (M + 1)',
    'conv2d/naive.wgsl:3:7 id.x >= cout || id.y >= width → id.x >= cout',
    'conv2d/naive.wgsl:3:23 id.y >= width → id.y >= (width + 1)',
    'conv2d/register.wgsl:24:6 ',
    'conv2d/register.wgsl:24:7 first >= M → first >= (M + 1)',
    'linear-gelu/register.wgsl:7:6 ',
    'linear-gelu/register.wgsl:7:7 row >= M → row >= (M + 1)',
    ...['conv2d', 'linear-gelu', 'matmul'].flatMap((example) => [
      `${example}/blocked.wgsl:81:8 `,
      `${example}/blocked.wgsl:81:9 corner.x + local.x < N → corner.x + local.x < (N + 1)`,
    ]),
    ...letsMoreThrough('matmul/register.wgsl:9', 'i32(m)', 'n'),
    ...letsMoreThrough('matmul/vectorized.wgsl:35', 'm', 'N'),
    'tuning/strip.wgsl:5:6 ',
    'tuning/strip.wgsl:5:7 first >= len → first >= (len + 1)',
  ],
  '`left` tests its own bounds, and what more it gives is multiplied by 0 or never stored.': [
    'conv2d/blocked.wgsl:26:8 ',
    'conv2d/blocked.wgsl:26:9 at.x < K && ',
    'conv2d/blocked.wgsl:26:9 at.x < K → at.x < (K + 1)',
    'conv2d/blocked.wgsl:26:21 at.y < M → at.y < (M + 1)',
  ],
  'What more is fetched lies in the sequence, and is never stored in a tile.': [
    'attention/flash.wgsl:32:9 i < TILE && start + i / D < seq → start + i / D < seq',
    'attention/flash.wgsl:32:9 i < TILE → i < (TILE + 1)',
  ],
  'The initial value is used only where it has been overwritten.': ['compaction/staged.wgsl:10:3 '],
  'Past the last block, the loop that follows is empty.': [
    'radix-sort/strips.wgsl:13:6 ',
    'radix-sort/strips.wgsl:13:7 block >= block_count() → block >= (block_count() + 1)',
  ],
  '`extractBits` takes no more than 32 bits.': ['radix-sort/blocks.wgsl:11:61 min(lane, 32u) → min(lane, (32u + 1))'],
  'The extra texels have a weight of 0.': [
    'sharpen/loads.wgsl:12:21 dy <= 1 → dy <= (1 + 1)',
    'sharpen/loads.wgsl:13:23 dx <= 1 → dx <= (1 + 1)',
  ],
  'The count is a multiple of the workgroup size, so no thread is past the end.': [
    'attention/weigh.wgsl:6:6 ',
    'attention/weigh.wgsl:6:7 id.x >= heads * seq → id.x >= (heads * seq + 1)',
    'attention/weigh.wgsl:6:7 id.x → id.y',
  ],
  'Both sides are multiples of 4, so the bound may move down by one.': [
    'attention/tile.wgsl:7:7 row >= M → row >= (M - 1)',
  ],
  'The extra iteration loads past the shape, which gives 0, and adds that.': [
    'linear-relu/fused.wgsl:4:19 p < fan_in → p < (fan_in + 1)',
    'linear-relu/parts.wgsl:5:19 p < inner → p < (inner + 1)',
    'reduction-tree/serial.wgsl:4:19 i < width → i < (width + 1)',
  ],
  'The extra tile is empty, or all zeros.': [
    'attention/flash.wgsl:92:24 start < seq → start < (seq + 1)',
    'conv2d/blocked.wgsl:70:36 start < K → start < (K + 1)',
    'linear-gelu/blocked.wgsl:70:36 start < K → start < (K + 1)',
    'matmul/blocked.wgsl:70:36 start < K → start < (K + 1)',
    'matmul/tiled.wgsl:14:24 start < k → start < (k + 1)',
    'prefix-sum/blocked.wgsl:36:37 start < end → start < (end + 1)',
  ],
  'No thread passes the test within the extra iteration.': [
    ...['30:27', '96:29', '102:29'].map((place) => `attention/flash.wgsl:${place} j < EACH → j < (EACH + 1)`),
    ...['82:29', '145:29'].map((place) => `attention/flash.wgsl:${place} d < SLICE → d < (SLICE + 1)`),
    'layer-norm/workgroup.wgsl:33:27 j < EACH → j < (EACH + 1)',
    'prefix-sum/tree.wgsl:10:30 gap < LANES → gap < (LANES + 1)',
    'softmax/kept.wgsl:46:27 j < EACH → j < (EACH + 1)',
  ],
  'The loop that follows adds what this one leaves.': [
    'sum/strips.wgsl:15:10 i + 7 * GROUP < end → i + 7 * GROUP < (end - 1)',
  ],
  'A square window has the same sum when it is transposed.': [24, 25, 26, 27].map(
    (line) => `blur/layouts.wgsl:${line}:17 `,
  ),
  'A softmax is the same when 1 is added to all its scores.': [
    'attention/online.wgsl:23:5 ',
    'attention/unfused.wgsl:6:3 ',
  ],
  'A softmax may take off a number that is a little above its maximum.': ['softmax/chunks.wgsl:12:3 '],
  'Adding 1 does not change so large a float.': ['attention/online.wgsl:18:3 ', 'softmax/kept.wgsl:24:3 '],
  'The first iteration cancels the initial value.': ['attention/online.wgsl:19:3 ', 'layer-norm/rows.wgsl:14:3 '],
  'Only the first element is passed over, and the maximum starts as that.': [
    'attention/unfused.wgsl:18:8 ',
    'attention/weigh.wgsl:9:8 ',
    'softmax/workgroup.wgsl:13:8 ',
  ],
  'Only the first element is passed over, and its distance from itself is 0.': ['layer-norm/naive.wgsl:8:8 '],
  'Any element of the row will do to start from.': [
    'layer-norm/rows.wgsl:12:16 ',
    'layer-norm/workgroup.wgsl:15:20 ',
    'softmax/chunks.wgsl:12:13 ',
  ],
  'The limit only keeps `exp` finite, and the result is below 1e-30 either way.': ['linear-gelu/gelu.wgsl:4:23 '],
  'Only threads past the end and the last total change, and nothing uses those.': [
    'prefix-sum/blocked.wgsl:14:13 min((group.x + 1) * BLOCK, len / 4) → min((group.x + 1) * BLOCK, (len / 4 - 1))',
    'prefix-sum/blocked.wgsl:38:5 ',
    'prefix-sum/strips.wgsl:6:13 min((id.x + 1) * STRIP, len / 4) → min((id.x + 1) * STRIP, (len / 4 - 1))',
  ],
  'The barrier is for a second call of the function, and this kernel makes one.': ['sum/subgroups.wgsl:11:3 '],
  "The last part is 0, provided that a workgroup's last thread is not the first of its subgroup.": [
    ...['layer-norm', 'matvec', 'matvec-q4', 'sum'].map((example) => `${example}/subgroups.wgsl:15:22`),
    'prefix-sum/subgroups.wgsl:29:22',
  ].map((place) => `${place} i < LANES → i < (LANES - 1)`),
  'The extra digit is stored past the shape, and so is dropped.': [
    'matvec-q4/digits.wgsl:33:31 place < 3 → place < (3 + 1)',
  ],
  'The change is below the last of three digits, since `x` is at most 1.': [
    'matvec-q4/digits.wgsl:18:3 ',
    'matvec-q4/packed.wgsl:35:7 ',
  ],
};

export function reasonFor({ id }: Mutant): string | undefined {
  return Object.keys(REASONS).find((reason) => REASONS[reason]!.some((start) => id.startsWith(start)));
}
