// The editor's help has a Worker to itself, so that neither typing nor a verdict ever waits for it.
import { expose } from 'comlink';
import { fixable } from '../../../language-service/fixes.ts';
import { complete, outline, symbolAt } from '../../../language-service/service.ts';
import type { CursorQuery } from '../../../language-service/types.ts';
import { applyDelta, NO_FILES, type Delta } from '../../workspace/delta.ts';

export type Question = Omit<CursorQuery, 'project'>;

let project = NO_FILES;

const service = {
  update: (delta: Delta): void => void (project = applyDelta(delta, project)),
  complete: (question: Question): ReturnType<typeof complete> => complete({ ...question, project }),
  explain: (question: Question): ReturnType<typeof symbolAt> => symbolAt({ ...question, project }),
  fixable: (question: Question): ReturnType<typeof fixable> => fixable({ ...question, project }),
  outline: (file: string): ReturnType<typeof outline> => outline(project, file),
};

export type LanguageService = typeof service;

expose(service);
