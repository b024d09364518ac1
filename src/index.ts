// The public API that every host shares. node/index.ts and browser/index.ts each add an `open` for their own host.
export type { Diagnostic } from './base/diagnostic.ts';
export type { Outcome } from './base/outcome.ts';
export type { FileContent, Project } from './base/project.ts';
export type { CheckSummary } from './check/summary.ts';
export type { CheckResult } from './check/types.ts';
export { Engine } from './engine/engine.ts';
export { serve } from './engine/protocol.ts';
export type { AnswerOf, Controls, EventOf, RequestKind, RequestOf, ValueOf } from './engine/protocol.ts';
export type { OutputView, Progress, Result, Selection, Subject, Verdict } from './engine/types.ts';
export type { AdapterDetails } from './gpu/adapter.ts';
export type { Policy, PolicyInput } from './tune/policy.ts';
export type { CacheStore, Decision, Peaks, TuneEvent } from './tune/types.ts';
