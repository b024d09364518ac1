// From Programs that are right to the files that run them without Assay.
import type { Diagnostic } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import type { Slider } from '../inputs/sliders.ts';
import { membersOf } from '../plan/members.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import { fixedInPlay, playbackOf } from '../play/playback.ts';
import { isPaddingMember } from '../tensor/struct.ts';
import { bufferFacts, launchFacts } from './describe.ts';
import { pageText, type PagePlayer } from './html.ts';
import { moduleText } from './module.ts';
import type { Programs } from './programs.ts';
import { sealed } from './seal.ts';
import { shipmentOf } from './shipment.ts';
import { testDataOf } from './test-data.ts';
import { comment, stemOf } from './text.ts';
import type { ExportedFile, Fact, VerifiedPlan } from './types.ts';

export interface Exported {
  /** Each file's name is this, a dot, and an ending. */
  stem: string;
  files: ExportedFile[];
  /** What each Program is, how it was chosen and where it was verified, and the buffers. */
  facts: Fact[];
}

const BUILD: Fact = ['Build', 'with no loop guard and no sanitizers'];

/** What tells a key from the kernel's others. The first input need not be one of those that fan out. */
function keyWords({ kernel: { keys }, key: { operands, dtypes, absent } }: Workload): string[] {
  if (keys.length === 1) return [];
  const varying = [...operands].find(([name, dtype]) => keys.some((other) => other.operands.get(name) !== dtype));
  return [(varying?.[1] ?? dtypes[0]!).toLowerCase(), ...(absent ? ['no', absent] : [])];
}

function header(facts: Fact[]): string {
  return comment(['Exported from Assay.', '', ...facts.map(([name, value]) => `${name.padEnd(12)}${value}`)]);
}

/** The build that the page plays, and the params that may get a slider. */
export interface LiveBuild {
  planned: Planned;
  sliders: Slider[];
}

function playerFor(workload: Workload, { planned, sliders }: LiveBuild): PagePlayer {
  const playback = playbackOf(shipmentOf(planned, workload, fixedInPlay(planned, workload)), planned, workload);
  return { playback, sliders: sliders.filter(({ name }) => playback.live.includes(name)) };
}

/** It runs the first Program on its case alone. Fails where it would be too large. */
function pageOf(first: VerifiedPlan, facts: Fact[], player: PagePlayer | undefined): string {
  const { planned, workload, expected, accepted } = first;
  const { program, ports, operands } = shipmentOf(planned, workload);
  const { testData, blocks } = testDataOf(first, ports, operands);
  const unverified = workload.outputs
    .flatMap(membersOf)
    .some(({ name }) => !expected.has(name) && !accepted.has(name) && !isPaddingMember(name));
  const hasProperty = workload.kernel.verify !== null;
  const caches = workload.kernel.caches ?? (workload.kernel.play && 'warm');
  return pageText({ program, operands, testData, unverified, hasProperty, caches }, blocks, facts, player);
}

/**
 * `name` is the case's or the sweep's. `told` has the facts of each Program, and `summary` those of the module as a whole.
 * A page that would be too large is left out, with a warning.
 */
export function generateFiles(
  name: string,
  first: VerifiedPlan,
  { members, operands, needs }: Programs,
  { told, summary }: { told: Fact[][]; summary: Fact[] },
  live?: LiveBuild,
): Exported & { warnings: Diagnostic[] } {
  const { kernel } = first.workload;
  const stem = stemOf([kernel.name, name, ...keyWords(first.workload)]);
  const files: ExportedFile[] = [];
  const add = (kind: ExportedFile['kind'], ending: string, text: string): void =>
    void files.push({ name: `${stem}.${ending}`, kind, text: sealed(`.${ending}`, text) });

  const full = members.map(({ shipment }, i) => [...told[i]!, BUILD, ...bufferFacts(shipment)]);
  members.forEach(({ shipment }, member) => {
    const { sources } = shipment;
    launchFacts(shipment).forEach((launch, i) => {
      const ending = `${member > 0 ? `alt${member}.` : ''}${sources.length > 1 ? `${i}.` : ''}wgsl`;
      add('wgsl', ending, `${header([...full[member]!, ...launch])}\n${sources[i]!.shader.wgsl.trimEnd()}\n`);
    });
  });
  const facts = [...told[0]!, BUILD, ...bufferFacts({ ...members[0]!.shipment, operands }), ...summary];
  const programs = members.map(({ shipment }) => ({ ...shipment.program, label: `${kernel.name} on ${name}` }));
  add('module', 'ts', moduleText(programs, operands, needs, header(facts)));
  const player = capture(() => live && playerFor(first.workload, live));
  const page = capture(() => pageOf(first, full[0]!, player.ok ? player.value : undefined));
  const unplayed = player.ok
    ? []
    : player.diagnostics.map((one) => ({ ...one, message: `The page does not play. ${one.message}` }));
  if (page.ok) add('page', 'html', page.value);
  return {
    stem,
    files,
    facts,
    warnings: (page.ok ? unplayed : page.diagnostics).map((one) => ({ ...one, severity: 'warning' })),
  };
}
