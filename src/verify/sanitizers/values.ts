// Values that WGSL leaves open: a built-in's result outside its domain, and a read out of bounds. One is a fault only
// if it reaches an output, so the kernel is simulated again with other numbers in its place.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { unwrap } from '../../base/outcome.ts';
import type { Launch, Listener, Thread } from '../../simulator/listener.ts';
import type { AccessSite, OperationSite, Stray } from '../../simulator/sites.ts';
import { isInteger, scalarOf, type Type } from '../../wgsl/sema/types.ts';
import type { OutputView } from '../compare.ts';
import { faultySite, type Waived } from './bounds.ts';
import { findingOf, labelOf, lineOf, placeOf, sentence } from './findings.ts';
import { threadText } from './threads.ts';
import { changeText, type Setting, type Trials } from './trials.ts';

/** `min` and `max` swallow a NaN and one sign each. The numbers vary, so that a difference of two is not 0, and fit an f16. */
const SUBSTITUTES: { text: string; value(count: number): number }[] = [
  { text: 'NaN', value: () => NaN },
  { text: 'a large number', value: (count) => 1001 + ((37 * count) % 1000) },
  { text: 'a negative number', value: (count) => -1001 - ((37 * count) % 1000) },
];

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
    private readonly substitute?: { keys: Set<string>; value(count: number): number },
  ) {}

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  outside(site: AccessSite, stray: Stray): number | undefined {
    if (site.mode !== 'read') return undefined;
    if (!this.keyOf.has(site)) {
      const key = labelOf(this.launch) === null || this.waived(site.span) ? null : lineOf(faultySite(site, stray).span);
      this.keyOf.set(site, key);
      if (key !== null) this.add(key, site.type);
    }
    return this.valueAt(site);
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

  private valueAt(site: AccessSite | OperationSite): number | undefined {
    const { substitute } = this;
    return substitute?.keys.has(this.keyOf.get(site)!) ? substitute.value(this.count++) : undefined;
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
  for (const { text, value } of SUBSTITUTES) {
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
    const tried = [...open].filter(({ integer }) => !integer || !Number.isNaN(value(0)));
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
