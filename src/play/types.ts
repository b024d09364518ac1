// All that playing a kernel takes, as plain data. The page's worker makes one for each edit, and an exported page holds one.
import type { Span } from '../base/diagnostic.ts';
import type { PlaySource } from '../contract/kernel.ts';
import type { Program } from '../runtime/choose.ts';
import type { TextureDescriptor } from '../runtime/textures.ts';

/** A buffer of this many bytes, or a texture. */
export type Allocation = number | TextureDescriptor;

export interface PlayedInput {
  /** The resource that holds it. It is the port's own, unless the kernel overwrites that. */
  holder: string;
  /** The port of the output that it is fed from. */
  fedFrom: string | null;
  /** Equal where one kernel's state will do for another. */
  kind: string;
}

/** The loop guard of one shader, or the guard of the indirect launches. */
export interface PlayedGuard {
  port: string;
  /** The charges that one frame may use. */
  charges: { software: number; hardware: number };
  limit: number;
  sites: Span[];
  /** Its sites are indirect launches. */
  launches?: true;
}

export interface Picture {
  /** The resource that is drawn. */
  port: string;
  /** WGSL with the entry points `place` and `paint`. */
  code: string;
  width: number;
  height: number;
  /** Null for an image. */
  points: number | null;
}

export interface Playback {
  /** Its loops are guarded, and its scratch buffers are ports, so that binding it again allocates next to nothing. */
  program: Program;
  /** By name: the ports, and the holders. */
  resources: Record<string, Allocation>;
  /** By port. */
  inputs: Record<string, PlayedInput>;
  guards: PlayedGuard[];
  picture: Picture;
  /** The params that may change from one frame to the next. */
  live: string[];
  bind: { param: string; source: PlaySource }[];
  stepsPerFrame: number;
}
