// Picks the fault that explains a mismatch. Right kernels have faults too (the infinity in a sigmoid, the wrap in a hash,
// a tile that is padded with zeros), so one is named only where it lines up with the wrong elements.
import { withoutVia, type Diagnostic } from '../base/diagnostic.ts';
import { formatValue } from '../tensor/dtype.ts';
import { isInteger, scalarOf, strideOf } from '../wgsl/sema/types.ts';
import { elementName, type OutputView } from './compare.ts';
import { alike, type Fault, type OperationFault, type ReadFault } from './faults.ts';
import { threadText } from './sanitizers/threads.ts';

/** The likeliest first. */
const KINDS: Fault['kind'][] = ['outside', 'index', 'unwritten', 'wrap', 'non-finite'];
/** The share of the wrong elements that a cause must reach. If more are wrong without it, something else is at fault. */
const LEAST_SHARE = 0.9;
/** A wrapped value that is no index counts only if the element is this many times larger than any that is expected. */
const HUGE = 1024;
/** Hashes and random number generators multiply by odd numbers from here up, in order to wrap. */
const LEAST_MULTIPLIER = 2 ** 20;

function operationText({ site: { name, type }, operands, result }: OperationFault): string {
  const scalar = scalarOf(type);
  const text = (value: number): string =>
    isInteger(scalar) ? String(value) : formatValue(value, scalar === 'f16' ? 'F16' : 'F32');
  const isOperator = operands.length === 2 && !/^\w/.test(name);
  const call = isOperator ? operands.map(text).join(` ${name} `) : `${name}(${operands.map(text).join(', ')})`;
  return `computes ${call}, which ${isInteger(scalar) ? 'wraps to' : 'is'} ${text(result)} in ${scalar}`;
}

function readText({ site, offset, junk }: ReadFault): string {
  const { name, type } = site.variable;
  const place =
    type.kind === 'array'
      ? `\`${name}[${Math.floor(offset / strideOf(type))}]\``
      : type.kind === 'struct'
        ? `byte ${offset} of \`${name}\``
        : `\`${name}\``;
  return `reads ${place}, which no thread has written, and so gets ${junk ? 'junk' : 0}`;
}

function isHashLike(fault: Fault): boolean {
  if (fault.kind === 'unwritten' || fault.kind === 'non-finite' || fault.site.name !== '*') return false;
  return fault.operands.some((operand) => Math.abs(operand) >= LEAST_MULTIPLIER && operand % 2 !== 0);
}

/** How the faults behind each element of an output line up with those that are wrong. */
class Suspects {
  private readonly worst: Fault[];
  private readonly got: number;

  constructor(
    private readonly behind: Fault[][],
    private readonly view: OutputView,
  ) {
    this.worst = behind[view.worst!]!;
    this.got = view.got[view.worst!]!;
  }

  /** An element that is not finite has its origin among its faults, whatever the other elements are. */
  origin(): Fault | undefined {
    if (Number.isFinite(this.got)) return undefined;
    const faults = this.worst.filter((one): one is OperationFault => one.kind === 'non-finite');
    const nan = faults.find(({ result }) => Number.isNaN(result));
    // A NaN that no operation made is poison, or an input's.
    if (Number.isNaN(this.got) && (!nan || nan.operands.every(Number.isFinite))) return nan;
    return faults.find((fault) => !this.isHarmless(fault)) ?? faults[0];
  }

  likeliest(kinds: Fault['kind'][]): Fault | undefined {
    return kinds.flatMap((kind) => this.worst.filter((one) => one.kind === kind)).find((one) => this.explains(one));
  }

  private explains(fault: Fault): boolean {
    const { kind } = fault;
    const reached = this.count((faults) => faults.some((one) => one.kind === kind));
    const all = this.count(() => true);
    if (reached.wrong < LEAST_SHARE * all.wrong) return false;
    // A zero that is read in place of a value often does no harm, as in a maximum of positive numbers.
    if (kind === 'unwritten') return true;
    if (this.isHarmless(fault) || (kind === 'wrap' && !this.isHuge())) return false;
    const spares = reached.wrong === all.wrong && reached.right < all.right;
    return kind === 'outside' || spares || !isHashLike(fault);
  }

  private isHarmless(fault: Fault): boolean {
    const { right, wrong } = this.count((faults) => faults.some((one) => alike(one, fault)));
    return right > wrong;
  }

  private isHuge(): boolean {
    const finite = this.view.want!.filter(Number.isFinite);
    return Math.abs(this.got) > HUGE * finite.reduce((most, one) => Math.max(most, Math.abs(one)), 1);
  }

  private count(test: (faults: Fault[]) => boolean): { right: number; wrong: number } {
    const counts = { right: 0, wrong: 0 };
    this.view.status.forEach((status, i) => {
      if (test(this.behind[i]!)) counts[status ? 'wrong' : 'right']++;
    });
    return counts;
  }
}

/** Whether the simulator's value is about as wrong as the adapter's. With a race it may be right, and explain nothing. */
function reproduces({ got, want, worst }: OutputView, simulated: number): boolean {
  const right = want![worst!]!;
  const miss = Math.abs(got[worst!]! - right);
  if (!Number.isFinite(miss)) return !Object.is(simulated, right) && !Number.isFinite(simulated - right);
  return !(16 * Math.abs(simulated - right) < miss);
}

/** `behind` has the faults of each element of `view` on the simulator, where the worst came out as `simulated`. */
export function causeOf(view: OutputView, behind: Fault[][], simulated: number): Diagnostic['cause'] {
  const suspects = new Suspects(behind, view);
  // Out of bounds, the simulator reads 0 and an adapter may read anything.
  const fault = reproduces(view, simulated)
    ? (suspects.origin() ?? suspects.likeliest(KINDS))
    : suspects.likeliest(['outside']);
  if (!fault) return undefined;
  const { kind, site, launch, thread } = fault;
  const element = elementName(view.name, view.worst!, view.shape);
  const what = kind === 'unwritten' ? readText(fault) : operationText(fault);
  const link =
    kind === 'index' || kind === 'outside'
      ? `An index that ${element} depends on comes from that`
      : `${element} depends on that`;
  const message = `In ${threadText(launch, thread)}, \`${site.text}\` ${what}. ${link}.`;
  return { ...withoutVia(site.span), message, thread: { dispatch: launch.dispatch, thread } };
}
