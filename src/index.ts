// The public API that every host shares. node/index.ts and browser/index.ts each add an `open` for their own host.
export type { Diagnostic } from './base/diagnostic.ts';
export { AssayError, type Outcome } from './base/outcome.ts';
export type { FileContent, Project } from './base/project.ts';
export { decodeReports, encodeReports, type Reports } from './bench/link.ts';
export { reportMarkdown } from './bench/markdown.ts';
export type { BenchReport } from './bench/report.ts';
export { junitXml } from './check/junit.ts';
export type { CheckSummary } from './check/summary.ts';
export type { CheckResult } from './check/types.ts';
export type { BenchDocument, BenchOptions } from './engine/bench.ts';
export { Engine } from './engine/engine.ts';
export type {
  CheckDocument,
  CheckOptions,
  ExportDocument,
  ExportOptions,
  Files,
  OpenOptions,
  OpenProject,
  PrepareOptions,
  RunDocument,
  RunOptions,
  TestOptions,
  TraceDocument,
  TraceOptions,
  TuneDocument,
  TuneOptions,
} from './engine/library.ts';
export { lowerProject } from './engine/lower.ts';
export type { LoweredModule } from './engine/lower.ts';
export { loadWesl } from './wgsl/preprocess/wesl/load.ts';
export type { PlayCommand, Player, PlayStatus } from './engine/play/player.ts';
export type { Snapshot } from './engine/play/snapshot.ts';
export { serve } from './engine/protocol.ts';
export type { AnswerOf, Controls, EventOf, RequestKind, RequestOf, ValueOf } from './engine/protocol.ts';
export { overviewOf } from './engine/queries/overview.ts';
export { queries } from './engine/queries/queries.ts';
export type { AdapterDetails } from './gpu/adapter.ts';
export type { CellTrace, TraceStep } from './threads/document.ts';
export { POLICY, policyOf, type Policy, type PolicyInput } from './tune/policy.ts';
export type { PreparedKernel } from './export/prepare.ts';
export type { PreparedOperation } from './export/prepared.ts';
export type { CacheStore, Decision, Peaks, TuneEvent } from './tune/types.ts';
export type { OutputView } from './verify/compare.ts';
export type { Progress, Result, Subject, Verdict } from './verify/result.ts';
export { selectionMistake } from './verify/select.ts';
export type { Selection } from './verify/select.ts';
