// FKC's closed lists of words.
import { DTYPES } from '../tensor/dtype.ts';

export const WEBGPU = 'WebGpu';
export const BACKENDS = [WEBGPU, 'Cpu', 'Cuda', 'Vulkan', 'Metal'];

/** WebGpu is the default, and is known in any letter case. */
export function backendNamed(written: string | undefined): string {
  const name = written?.trim() || WEBGPU;
  return name.toLowerCase() === WEBGPU.toLowerCase() ? WEBGPU : name;
}

export const SUB_BYTE_DTYPES = ['F4', 'F6E2M3', 'F6E3M2'];
export const FKC_DTYPES = [
  ...['F32', 'F16', 'I32', 'U32', 'BF16', 'F64', 'I8', 'I16', 'I64', 'U8', 'F8E4M3', 'F8E8M0', 'F8E6M2'],
  ...SUB_BYTE_DTYPES,
];
export const DTYPE_CLASSES = new Map([
  ['float', ['BF16', 'F16', 'F32', 'F64']],
  ['int', ['I8', 'I16', 'I32', 'I64']],
  ['uint', ['U8', 'U32']],
  ['any', []],
]);
export const DTYPE_RULES = ['passthrough', 'fixed'];

export const RUNNING_DTYPES = Object.keys(DTYPES);

export const LAYOUT_FLAGS = ['contiguous', 'strided', 'broadcast_stride0', 'start_offset', 'reverse_strides'] as const;
export const FLAG_VALUES = ['required', 'accepted', 'rejected', 'n/a', 'na'];
export const STRATEGIES = ['requires_contiguous', 'handles_strided', 'contiguize_internally'];

export const QUANT_FAMILIES = ['none', 'NONE', 'GGML_BLOCK', 'MX', 'AFFINE_INT', 'AFFINE_FLOAT', 'AFFINE_BLOCK'];
export const GGML_DTYPES = 'F32 F16 BF16 Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q8_1 Q2K Q3K Q4K Q5K Q6K Q8K'.split(' ');
export const GRANULARITIES = ['PerTensor', 'PerToken', 'PerChannel', 'PerBlock'];
export const SYMBOLIC_EXTENTS = ['rejected', 'tolerated', 'required'];
export const EXTENT_KINDS = ['rejected', 'scalar', 'range', 'affine'];
export const GATHER_KINDS = ['paged_blocks'];

export const PROVENANCES = ['declared', 'judge_measured'];
/** Cheapest first. */
export const COST_CLASSES =
  'free cheap_elementwise strided_elementwise reduction normalization gemm_like attention conv'.split(' ');
export const DETERMINISMS = ['bitwise', 'same_hardware_bitwise', 'nondeterministic'];

/** Those that WebGPU allows an adapter. */
export const SUBGROUP_SIZES = [4, 8, 16, 32, 64, 128];
export const PARAM_KINDS = ['f32', 'i32', 'u32', 'usize', 'bool'] as const;

/** Reads a rule such as `matmul(a, b)`. Text of any other form is a rule of that name with no arguments. */
export function parseRule(text: string): { name: string; args: string[] } {
  const [, name, args] = /^(\w+)\s*\((.*)\)$/s.exec(text.trim()) ?? [];
  return name ? { name, args: args!.split(',').map((arg) => arg.trim()) } : { name: text.trim(), args: [] };
}
