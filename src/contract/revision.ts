// Fuel's revision hash, bit for bit: its ledger of measurements is keyed by it.
import type { WrittenSection } from './schema.ts';
import { LAYOUT_FLAGS } from './vocabulary.ts';

const encoder = new TextEncoder();

/** FNV-1a 64 of the UTF-8 bytes, as hex. In two 32-bit halves, since BigInt would cost as much as the YAML parse. */
export function fnv1a(text: string): string {
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (const byte of encoder.encode(text)) {
    // The prime is 2^40 + 0x1b3.
    const mixed = (low ^ byte) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return high.toString(16).padStart(8, '0') + low.toString(16).padStart(8, '0');
}

/** Of the values as the section itself writes them: no defaults, and nothing from the front matter but `base`. */
export function revisionOf(section: WrittenSection, base = ''): string {
  const pinned = section.kernel_revision_hash?.trim().toLowerCase() ?? 'auto';
  if (pinned !== 'auto') return pinned.replace(/^0x/, '').padStart(16, '0').slice(-16);

  let text = `${section.entry_point?.trim() ?? ''}\x1f${base.trim()}\x1f`;
  const add = (key: string, value = ''): void => {
    text += `${key}=${value.trim()}\x1e`;
  };
  for (const key of ['op_kind', 'fused_op', 'backend', 'kernel_source', 'entry_point', 'determinism'] as const)
    add(key, section[key]);
  section.accept?.inputs?.forEach(({ name, dtypes, dtype_class, layout, fdx }, i) => {
    add(`in${i}.name`, name);
    add(`in${i}.dtypes`, dtypes?.join(','));
    add(`in${i}.dtype_class`, dtype_class);
    if (layout) add(`in${i}.layout`, LAYOUT_FLAGS.map((flag) => layout[flag]).join('|'));
    if (fdx?.quant) {
      const { family, ggml_dtype, granularity, role, scale_operand } = fdx.quant;
      add(`in${i}.quant`, [family, ggml_dtype, granularity, role, scale_operand].join('|'));
    }
  });
  if (section.accept?.op_params) add('op_params.variant', section.accept.op_params.variant);
  for (const key of ['flops', 'bytes_moved', 'class', 'provenance'] as const) add(`cost.${key}`, section.cost?.[key]);
  return fnv1a(text);
}
