// The files of a draft.
import type { Project } from '../base/project.ts';
import { generatorText, GENERATOR_FILE, isGenerated } from './generator.ts';
import type { Sketch } from './sketch.ts';
import { CONTRACT_FILE } from './source/gather.ts';

export function projectOf(sketch: Sketch, contract: string): Project {
  const files = new Map([[CONTRACT_FILE, contract], ...sketch.source.files]);
  return sketch.operands.some(isGenerated) ? files.set(GENERATOR_FILE, generatorText(sketch)) : files;
}
