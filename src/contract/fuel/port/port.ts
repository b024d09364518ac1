// Port to WebGPU: a new project from another backend's section.
import type { Project } from '../../../base/project.ts';
import type { Field } from '../../field.ts';
import { read } from '../../read.ts';
import { SECTION, type WrittenSection } from '../../schema.ts';
import { kernelSource, referenceOf, wgslSpelling } from './code.ts';
import { contractOf } from './contract.ts';
import { draftOf } from './draft.ts';
import { hasDtypeThatRuns } from './signature.ts';

/** The section, if it has inputs, outputs, and on one of them a dtype that runs. */
export function portable(root: Field): WrittenSection | undefined {
  const section = read(root, SECTION, 'fkc');
  return section && hasDtypeThatRuns(section) ? section : undefined;
}

/** `isReserved` knows WGSL's words, which this layer does not. */
export function port(section: WrittenSection, isReserved: (name: string) => boolean): Project {
  const draft = draftOf(section);
  const wgsl = wgslSpelling(draft, isReserved);
  return new Map([
    ['contract.fkc.md', contractOf(section, draft, wgsl)],
    ['kernel.wgsl', kernelSource(draft, wgsl)],
    ['reference.js', referenceOf(draft)],
  ]);
}
