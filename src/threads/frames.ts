// Works out from a thread's steps which calls and iterations it is in.
import type { Via } from '../base/diagnostic.ts';
import type { Data, StepSite } from '../simulator/sites.ts';
import { contains } from '../verify/sanitizers/bounds.ts';

interface Open<Frame> {
  site: StepSite;
  /** Set for an iteration of an unrolled loop. */
  via: Via | null;
  frame: Frame;
}

const unrolledBySite = new WeakMap<StepSite, Via[]>();

/** The unrolled iterations that a site is in, within its function, outermost first. */
function unrolledAt(site: StepSite): Via[] {
  let chain = unrolledBySite.get(site);
  if (chain) return chain;
  unrolledBySite.set(site, (chain = []));
  for (let { via } = site.span; via?.unrolled; via = via.at.via) chain.unshift(via);
  return chain;
}

export class Frames<Frame> {
  private readonly open: Open<Frame>[] = [];

  /** `enter` makes the frame that a site begins. */
  constructor(
    private readonly root: Frame,
    private readonly enter: (parent: Frame, site: StepSite, iteration: number, via: Via | null) => Frame,
  ) {}

  /** Takes each step in turn, and gives its frame. A call and its result belong to the caller. */
  advance(site: StepSite, value: Data | null): Frame {
    const { open } = this;
    if (site.kind === 'result') while (open.length > 0 && open.pop()!.site.kind !== 'call');
    const unrolled = unrolledAt(site);
    while (open.length > 0 && !this.holds(open.at(-1)!, site, unrolled)) open.pop();
    for (const via of unrolled) {
      if (open.some((one) => one.via === via)) continue;
      const { iteration, name } = via.unrolled!;
      this.push({ id: -1, kind: 'iteration', span: via.at, name, type: null }, iteration, via);
    }
    if (site.kind === 'iteration') this.push(site, value as number);
    const frame = this.current;
    if (site.kind === 'call') this.push(site, 0);
    return frame;
  }

  private get current(): Frame {
    return this.open.length > 0 ? this.open.at(-1)!.frame : this.root;
  }

  private holds({ site: opener, via }: Open<Frame>, site: StepSite, unrolled: Via[]): boolean {
    if (opener.kind === 'call') return true;
    if (via) return unrolled.includes(via);
    // A loop in unrolled code has a copy at the same place for each iteration.
    const copy = unrolledAt(opener).at(-1);
    return opener !== site && contains(opener.span, site.span) && (!copy || unrolled.includes(copy));
  }

  private push(site: StepSite, iteration: number, via: Via | null = null): void {
    this.open.push({ site, via, frame: this.enter(this.current, site, iteration, via) });
  }
}
