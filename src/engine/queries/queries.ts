// The half of the protocol that needs no device. A query runs none of the project's code, so it passes no trust gate
// and waits for no request. Its arguments and its answer are plain data.
import type { Project } from '../../base/project.ts';
import { loadWesl } from '../../wgsl/preprocess/wesl/load.ts';
import type { DraftRequest } from '../../infer/source/source.ts';

/** A query's code loads when it is first asked, so that a run never waits for it. */
function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[], Answer>(pick: (module: Module) => (project: Project, ...args: Args) => Answer) =>
    async (project: Project, ...args: Args): Promise<Answer> => {
      const [module] = await Promise.all([load(), loadWesl(project)]);
      return pick(module)(project, ...args);
    };
}

const fromInspect = from(() => import('./inspect.ts'));
const fromInputs = from(() => import('./inputs.ts'));
const fromSections = from(() => import('./sections.ts'));
const fromRegistry = from(() => import('./registry.ts'));

/** Each takes the project first. An edit is only described, and the host applies it. */
export const queries = {
  addCase: from(() => import('../../contract/edit/add-case.ts'))(({ addCase }) => addCase),
  adoption: from(() => import('../../contract/edit/adopt.ts'))(({ adoption }) => adoption),
  renaming: from(() => import('../../contract/edit/rename-file.ts'))(({ renaming }) => renaming),
  lesson: from(() => import('../../lessons/lesson.ts'))(({ outlineLesson }) => outlineLesson),
  addReference: from(() => import('../../contract/edit/add-reference.ts'))(({ addReference }) => addReference),
  /** `files` are the shader and those that came with it, and not the open project. */
  draft: async (_: Project, files: Project, request?: DraftRequest) =>
    (await import('../../infer/draft.ts')).draftProject(files, request),

  lowering: fromInspect(({ lowering }) => lowering),
  operands: fromInspect(({ operandLayouts }) => operandLayouts),
  inputPictures: fromInspect(({ inputPictures }) => inputPictures),

  namedFiles: fromInputs(({ namedFiles }) => namedFiles),
  sliders: fromInputs(({ sliders }) => sliders),
  inputsOf: fromInputs(({ inputsOf }) => inputsOf),
  inputFile: fromInputs(({ inputFile }) => inputFile),
  moveSlider: fromInputs(({ moveSlider }) => moveSlider),
  fitsOf: fromInputs(({ fitsOf }) => fitsOf),
  attachFile: fromInputs(({ attachFile }) => attachFile),
  archiveOffer: fromInputs(({ archiveOffer }) => archiveOffer),
  archiveCase: fromInputs(({ archiveCase }) => archiveCase),

  sections: fromSections(({ sections }) => sections),
  detail: fromSections(({ detail }) => detail),
  portOf: fromSections(({ portOf }) => portOf),

  coverage: fromRegistry(({ coverage }) => coverage),
  recordsIn: fromRegistry(({ recordsIn }) => recordsIn),
  answer: fromRegistry(({ answer }) => answer),
  ledgerRecords: fromRegistry(({ ledgerRecords }) => ledgerRecords),
  ledgerMistake: fromRegistry(({ ledgerMistake }) => ledgerMistake),
};
