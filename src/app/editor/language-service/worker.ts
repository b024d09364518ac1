// The editor's help has a Worker to itself, so that neither typing nor a verdict ever waits for it.
import { expose } from 'comlink';
import { fixable } from '../../../language-service/fixes.ts';
import { complete, outline, symbolAt } from '../../../language-service/service.ts';
import type { CursorQuery } from '../../../language-service/types.ts';
import { inactiveLines } from '../../../language-service/wgsl/preprocessed.ts';
import { loadWesl } from '../../../wgsl/preprocess/wesl/load.ts';
import { applyDelta, NO_FILES, type Delta } from '../../workspace/delta.ts';

export type Question = Omit<CursorQuery, 'project'>;

let project = NO_FILES;

/** Answers about the project as it is when the question comes. */
function onProject<Answer>(answer: (query: CursorQuery) => Answer): (question: Question) => Promise<Answer> {
  return async (question) => {
    const query = { ...question, project };
    await loadWesl(query.project);
    return answer(query);
  };
}

const service = {
  update: (delta: Delta): void => void (project = applyDelta(delta, project)),
  complete: onProject(complete),
  explain: onProject(symbolAt),
  fixable: onProject(fixable),
  inactiveLines: onProject(inactiveLines),
  outline: (file: string): ReturnType<typeof outline> => outline(project, file),
};

export type LanguageService = typeof service;

expose(service);
