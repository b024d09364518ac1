// From a Plan that is right to the files that run it without Assay.
import type { Diagnostic } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import type { Workload } from '../plan/workload.ts';
import { bufferFacts, launchFacts } from './describe.ts';
import { pageText } from './html.ts';
import { moduleText } from './module.ts';
import { portsOf, type Hosts } from './operands.ts';
import { shipmentOf } from './program.ts';
import { sealed } from './seal.ts';
import { testDataOf } from './test-data.ts';
import { comment, stemOf } from './text.ts';
import type { ExportedFile, Fact, VerifiedPlan } from './types.ts';

export interface Exported {
  /** Each file's name is this, a dot, and an ending. */
  stem: string;
  files: ExportedFile[];
  /** The shipment's, and those of the buffers. */
  facts: Fact[];
}

const BUILD: Fact = ['Build', "for this case's shapes and params only, with no loop guard and no sanitizers"];

function hostsOf({ kernel }: Workload): Hosts {
  return new Map(kernel.outputs.flatMap(({ name, start }) => (start.kind === 'input' ? [[name, start.input]] : [])));
}

/** What tells a key from the kernel's others. The first input need not be one of those that fan out. */
function keyWords({ kernel: { keys }, key: { operands, dtypes, absent } }: Workload): string[] {
  if (keys.length === 1) return [];
  const varying = [...operands].find(([name, dtype]) => keys.some((other) => other.operands.get(name) !== dtype));
  return [(varying?.[1] ?? dtypes[0]!).toLowerCase(), ...(absent ? ['no', absent] : [])];
}

function header(facts: Fact[]): string {
  return comment(['Exported from Assay.', '', ...facts.map(([name, value]) => `${name.padEnd(12)}${value}`)]);
}

/** A page that would be too large is left out, with a warning. */
export function generateFiles(verifiedPlan: VerifiedPlan): Exported & { warnings: Diagnostic[] } {
  const { planned, workload, expected } = verifiedPlan;
  const { kernel, case: one } = workload;
  const stem = stemOf([kernel.name, one.name, ...keyWords(workload)]);
  const ports = portsOf(planned, hostsOf(workload));
  const fixed = new Map([...planned.program.values.keys()].map((name) => [name, 'it was verified at no other value']));
  const shipment = shipmentOf(planned, ports, `${kernel.name} on ${one.name}`, fixed);
  const { program, sources, operands } = shipment;
  const facts = [...verifiedPlan.facts, BUILD, ...bufferFacts(shipment, ports)];

  const files: ExportedFile[] = [];
  const add = (kind: ExportedFile['kind'], ending: string, text: string): void =>
    void files.push({ name: `${stem}.${ending}`, kind, text: sealed(`.${ending}`, text) });
  launchFacts(shipment).forEach((launch, i) => {
    const text = `${header([...facts, ...launch])}\n${sources[i]!.shader.wgsl.trimEnd()}\n`;
    add('wgsl', sources.length > 1 ? `${i}.wgsl` : 'wgsl', text);
  });
  add('module', 'ts', moduleText([program], operands, header(facts)));
  const data = capture(() => testDataOf(verifiedPlan, ports, operands));
  if (!data.ok)
    return { stem, files, facts, warnings: data.diagnostics.map((one) => ({ ...one, severity: 'warning' })) };
  const unverified = workload.outputs.some(({ name }) => !expected.has(name));
  add(
    'page',
    'html',
    pageText({ program, operands, testData: data.value.testData, unverified }, data.value.blocks, facts),
  );
  return { stem, files, facts, warnings: [] };
}
