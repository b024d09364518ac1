import type { Project } from '../../base/project.ts';
import { from } from './calls.ts';

const fromDraft = from(() => import('../../infer/draft.ts'));
const fromInputs = from(() => import('../inputs/answers.ts'));

export const ownCalls = {
  draft: fromDraft(
    ({ draftProject }) =>
      (_: Project, wgsl: string, title?: string) =>
        draftProject(wgsl, title),
  ),
  namedFiles: fromInputs(({ namedFiles }) => namedFiles),
  inputsOf: fromInputs(({ inputsOf }) => inputsOf),
  inputFile: fromInputs(({ inputFile }) => inputFile),
  moveSlider: fromInputs(({ moveSlider }) => moveSlider),
  fitsOf: fromInputs(({ fitsOf }) => fitsOf),
  attachFile: fromInputs(({ attachFile }) => attachFile),
};
