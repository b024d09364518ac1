// The word lists of the WGSL specification.
const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const KEYWORDS = words(`
  alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let
  loop override requires return struct switch true var while`);

export const RESERVED = words(`
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become cast catch class
  co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast consteval
  constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export
  extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl
  implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
  mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of
  operator package packoffset partition pass patch pixelfragment precise precision premerge priv protected pub public
  readonly ref regardless register reinterpret_cast require resource restrict self set shared sizeof smooth snorm
  static static_assert static_cast std subroutine super target template this thread_local throw trait try type typedef
  typeid typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with
  writeonly yield`);

/** Attributes whose arguments are bare words, which no declaration can shadow. */
export const WORD_ATTRIBUTES = words('builtin diagnostic interpolate');

/** Assay's own statement, which only the sanitizers' build keeps. */
export const DEBUG_PRINT = 'debug_print';

export const isBufferFunction = (name: string): boolean => /^buffer(View|ArrayView|Length)$/.test(name);

const ENUMERANTS = words('function private workgroup uniform storage read write read_write');
const TYPE = /^(bool|[iuf]32|f16|array|atomic|ptr|vec[234][iufh]?|mat[234]x[234][fh]?)$/;

/** Whether WGSL gives the name a meaning as a type, an address space or an access mode. */
export function isTypeWord(name: string): boolean {
  return ENUMERANTS.has(name) || TYPE.test(name);
}
