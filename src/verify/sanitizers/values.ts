// Values that WGSL leaves open: a built-in's result outside its domain, and a read out of bounds. One is a fault only
// if it reaches an output, so the kernel is simulated again with other numbers in its place.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { unwrap } from '../../base/outcome.ts';
import type { Launch, Listener, Thread } from '../../simulator/listener.ts';
import { scalarIn } from '../../simulator/memory.ts';
import type { AccessSite, OperationSite, Stray } from '../../simulator/sites.ts';
import { isInteger, scalarOf, strideOf, type Type } from '../../wgsl/sema/types.ts';
import type { OutputView } from '../compare.ts';
import { faultySite, type Waived } from './bounds.ts';
import { findingOf, labelOf, lineOf, placeOf, sentence } from './findings.ts';
import { threadText } from './threads.ts';
import { changeText, type Setting, type Trials } from './trials.ts';

interface Substitute {
  text: string;
  /** Whether it is worth trying in place of a source's values. */
  suits(source: Source): boolean;
  /** `last` is given for a read. */
  value(count: number, last?: number): number | undefined;
}

/** `min` and `max` swallow a NaN and one sign each. The numbers vary, so that a difference of two is not 0, and fit an f16. */
const SUBSTITUTES: Substitute[] = [
  { text: 'NaN', suits: ({ integer }) => !integer, value: () => NaN },
  { text: 'a large number', suits: () => true, value: (count) => 1001 + ((37 * count) % 1000) },
  { text: 'a negative number', suits: () => true, value: (count) => -1001 - ((37 * count) % 1000) },
  // Many GPUs clamp the index, and only that can make `key[i + 1] == key[i]` true.
  { text: "the array's last element", suits: ({ finding }) => !finding, value: (_, last) => last },
];

/** The first scalar of the element that clamping the index would give, where the array is shared. */
function lastElement(
  launch: Launch,
  { variable, type }: AccessSite,
  stray: Stray,
  { group }: Thread,
): number | undefined {
  const { space, binding, start } = variable;
  const scalar = scalarOf(type);
  if (!scalar || stray.offset === null || !stray.type || space === 'private') return undefined;
  const { bound } = launch.plan.dispatches[launch.dispatch]!;
  const { buffer, byteOffset, length } = space === 'workgroup' ? group.memory : launch.buffers[bound[binding]!.buffer]!;
  const at = start + stray.offset + (stray.length - 1 - stray.index) * strideOf(stray.type);
  if (at < 0 || at + (scalar === 'f16' ? 2 : 4) > length) return undefined;
  return Number(scalarIn(new DataView(buffer, byteOffset, length), at, scalar));
}

/** Where open values come from: a call, or the reads out of bounds on one line. */
export interface Source {
  /** Tells it from the others, in every simulation. For reads it is their line, as in `Bounds.reads`. */
  key: string;
  integer: boolean;
  /** For a call, the first of them. */
  finding?: Diagnostic;
}

/** Lists the sources, and gives those in `keys` the values of `substitute`. */
export class OpenValues implements Listener {
  readonly sources = new Map<string, Source>();
  /** Null for a site that is left alone. */
  private readonly keyOf = new Map<AccessSite | OperationSite, string | null>();
  private count = 0;
  private launch!: Launch;

  constructor(
    private readonly waived: Waived,
    private readonly substitute?: { keys: Set<string> } & Pick<Substitute, 'value'>,
  ) {}

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  outside(site: AccessSite, stray: Stray, thread: Thread): number | undefined {
    if (site.mode !== 'read') return undefined;
    if (!this.keyOf.has(site)) {
      const key = labelOf(this.launch) === null || this.waived(site.span) ? null : lineOf(faultySite(site, stray).span);
      this.keyOf.set(site, key);
      if (key !== null) this.add(key, site.type);
    }
    return this.substitute && this.valueAt(site, lastElement(this.launch, site, stray, thread));
  }

  undefinedValue(site: OperationSite, args: number[], why: string, { index }: Thread): number | undefined {
    if (!this.keyOf.has(site)) {
      const { launch } = this;
      const key = placeOf(site.span);
      const numbers = args.map((arg) => (Number.isInteger(arg) ? arg : Number(arg.toPrecision(7)))).join(', ');
      const message = `${sentence(threadText(launch, index))} evaluates \`${site.text}\` as ${site.name}(${numbers}). ${why}`;
      this.keyOf.set(site, key);
      this.add(key, site.type).finding ??= findingOf('undefined-value', message, site.span, launch, [index]);
    }
    return this.valueAt(site);
  }

  private add(key: string, type: Type): Source {
    const source = this.sources.get(key) ?? { key, integer: true };
    source.integer &&= isInteger(scalarOf(type));
    this.sources.set(key, source);
    return source;
  }

  private valueAt(site: AccessSite | OperationSite, last?: number): number | undefined {
    const { substitute } = this;
    return substitute?.keys.has(this.keyOf.get(site)!) ? substitute.value(this.count++, last) : undefined;
  }
}

/**
 * Gives each source whose value reaches an output, with a sentence that says how. `views` are the outputs under
 * `setting` with nothing substituted. It fails past the budget.
 */
export async function* reachingOutputs(
  trials: Trials,
  setting: Setting,
  views: OutputView[],
  sources: Source[],
  waived: Waived,
): AsyncGenerator<[Source, string]> {
  const open = new Set(sources);
  for (const { text, suits, value } of SUBSTITUTES) {
    const effectOf = async (some: Source[]): Promise<string | undefined> => {
      const keys = new Set(some.map(({ key }) => key));
      const ran = await trials.run(setting, [new OpenValues(waived, { keys, value })]);
      if (!ran.ok && ran.diagnostics[0]!.code === 'loop-limit')
        return `With ${text} in place of that value, the loop at line ${ran.diagnostics[0]!.line} passes its limit.`;
      const change = changeText(unwrap(ran), views);
      if (change) return `That value reaches an output: with ${text} in its place, ${change}.`;
      // The simulator's own value may be the one that does harm, as a NaN that is multiplied by 0 does.
      const cured = changeText(views, unwrap(ran));
      return cured && `That value reaches an output: ${cured}.`;
    };
    const tried = [...open].filter(suits);
    const together = tried.length > 0 ? await effectOf(tried) : undefined;
    if (!together) continue;
    const before = open.size;
    for (const source of tried.length > 1 ? tried : []) {
      const effect = await effectOf([source]);
      if (effect && open.delete(source)) yield [source, effect];
    }
    // Where it takes several at once, as in `min(a, b)`, each is to blame.
    for (const source of open.size === before ? tried : []) if (open.delete(source)) yield [source, together];
  }
}
