/** What a read outside a tensor gives. WGSL writes each with `clamp_` before it. */
export const CLAMP_MODES = ['constant', 'to_edge', 'repeat', 'mirror', 'undefined'] as const;
export type ClampMode = (typeof CLAMP_MODES)[number];

export interface Clamp {
  mode: ClampMode;
  /** What `constant` gives; 0 in the other modes. */
  value: number;
}

export const DEFAULT_CLAMP: Clamp = { mode: 'constant', value: 0 };

/** How a tensor lies in its buffer, counted in elements. */
export interface Layout {
  shape: number[];
  strides: number[];
  /** Where the element at all zeros is. */
  offset: number;
  clamp: Clamp;
}

export const MAX_LAYOUT_RANK = 5;
