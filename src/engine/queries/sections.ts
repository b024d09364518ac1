// Queries about sections: the list of them, one in detail, and its port.
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { port, portable } from '../../contract/fuel/port/port.ts';
import { scopeFor } from '../../contract/fuel/registry/estimate.ts';
import { recordFieldsOf, writtenAt, type RecordField, type Written } from '../../contract/fuel/registry/fields.ts';
import type { FormulaScope } from '../../contract/fuel/registry/formula.ts';
import { parseDims } from '../../contract/fuel/registry/query.ts';
import type { KernelRecord } from '../../contract/records.ts';
import { resolveProject, type Section } from '../../contract/resolve.ts';
import { WEBGPU } from '../../contract/vocabulary.ts';
import { problemOf } from '../../verify/select.ts';
import { isTypeWord, KEYWORDS, RESERVED } from '../../wgsl/syntax/words.ts';

export type Fence = Pick<Section, 'file' | 'line'>;

export interface SectionSummary extends Omit<Section, 'records'> {
  op: string;
  records: number;
}

export interface Detail {
  records: Pick<KernelRecord, 'variant' | 'dtypes'>[];
  /** The record whose fields these are. */
  index: number;
  fields: RecordField[];
  /** For a section that runs: its cases, and the one on which the costs were worked out. */
  cases: string[];
  case: string | undefined;
  dimsMistake: string | undefined;
  errors: Diagnostic[];
  /** Null for a section that is on WebGPU already. */
  portable: boolean | null;
}

export interface DetailRequest extends Fence {
  index: number;
  case: string | undefined;
  dims: string;
}

function written(project: Project, { file, line }: Fence): Written | undefined {
  const text = project.get(file);
  return typeof text === 'string' ? writtenAt(file, text, line) : undefined;
}

export function sections(project: Project): SectionSummary[] {
  return resolveProject(project).sections.map(({ records, ...rest }) => {
    return { ...rest, op: records[0]?.id ?? '', records: records.length };
  });
}

/** The values that a run of the record on this case has, its tune values among them. */
function scopeOnCase(project: Project, kernel: string, { variant, dtypes }: KernelRecord, name: string): FormulaScope {
  const problem = problemOf(project, { kernel, variant: variant!, case: name, dtypes });
  if (!problem?.workload.ok) return problem?.case.dims ?? new Map();
  const planned = problem.plan(problem.variants[0]!);
  return new Map([...problem.workload.value.scope, ...Object.entries(planned.ok ? planned.value.plan.config : {})]);
}

export function detail(project: Project, request: DetailRequest): Detail | null {
  const { sections, kernels, diagnostics } = resolveProject(project);
  const section = sections.find(({ file, line }) => file === request.file && line === request.line);
  if (!section) return null;
  const { file, line, endLine, records, kernel, backend } = section;
  const source = written(project, section);
  const index = request.index < records.length ? request.index : 0;
  const record = records[index];
  const runs = backend === WEBGPU;
  const cases = (runs && record && kernels.find(({ name }) => name === kernel)?.cases.map(({ name }) => name)) || [];
  const chosen = cases.find((name) => name === request.case) ?? cases[0];
  const dims = capture(() => parseDims(request.dims));

  const scopeOf = (record: KernelRecord): FormulaScope =>
    chosen === undefined
      ? scopeFor(record, { dims: dims.ok ? dims.value : new Map(), layouts: [] })
      : scopeOnCase(project, kernel, record, chosen);
  return {
    records: records.map(({ variant, dtypes }) => ({ variant, dtypes })),
    index,
    fields: record && source ? recordFieldsOf(record, source, scopeOf(record)) : [],
    cases,
    case: chosen,
    dimsMistake: dims.ok ? undefined : dims.diagnostics[0]!.message,
    errors: diagnostics.filter((one) => isError(one) && one.file === file && one.line >= line && one.line <= endLine),
    portable: runs ? null : Boolean(source && portable(source.root)),
  };
}

export function portOf(project: Project, fence: Fence): Project | undefined {
  const source = written(project, fence);
  const section = source && portable(source.root);
  return section && port(section, (name) => KEYWORDS.has(name) || RESERVED.has(name) || isTypeWord(name));
}
