// The code of a load and a store: what somebody would write by hand for this one layout.
import { CLAMP_MODES, type ClampMode } from '../../base/layout.ts';
import { fail } from '../../base/outcome.ts';
import { SHAPE_CHECK } from '../passes/marks.ts';
import { isInteger } from '../sema/types.ts';
import type { Expression } from '../syntax/ast.ts';
import { addTerms, axesUpTo, multiplyTerms, type LayoutTerm, type Terms } from './form.ts';
import type { Helper } from './helper.ts';
import type { LayoutPlace } from './place.ts';

/** The built-in functions that this code calls. */
export const ACCESS_BUILTINS = ['abs', 'clamp', 'max', 'min', 'select', 'bitcast', 'atomicLoad', 'atomicStore'];

export class LayoutAccess {
  private readonly axes: number[];
  /** Statements that come first. */
  private readonly moves: string[] = [];
  /** In the whole tensor, whatever slice they were given in. */
  private readonly coordinates: string[];

  constructor(
    private readonly helper: Helper,
    private readonly place: LayoutPlace,
    private readonly terms: Terms,
    coordinates: Expression[],
  ) {
    this.axes = axesUpTo(coordinates.length);
    this.coordinates = coordinates.map((node, axis) => {
      const given = helper.passInteger(`i${axis}`, node);
      const moved = addTerms(terms[`origin${axis}`]!, given);
      if (moved === given) return given;
      this.moves.push(`let ${helper.local(`at${axis}`)} = ${moved};`);
      return helper.local(`at${axis}`);
    });
  }

  load(): Expression {
    const { mode } = this.terms;
    const clause = (one: ClampMode, i: number): string => `${i === 0 ? 'default' : `case ${i}`} { ${this.read(one)} }`;
    const body =
      typeof mode === 'number'
        ? this.read(CLAMP_MODES[mode]!)
        : `switch ${mode} { ${CLAMP_MODES.map(clause).join(' ')} }`;
    return this.helper.call(`load_${this.place.name}`, this.place.scalar, this.moves.join('') + body);
  }

  store(value: Expression): Expression {
    const { helper, place, terms } = this;
    const write = place.write(this.address(this.coordinates), helper.pass('value', place.scalar, value));
    const unchecked = CLAMP_MODES.indexOf('undefined');
    const test = typeof terms.mode === 'number' ? this.inside() : `${terms.mode} == ${unchecked} || (${this.inside()})`;
    const checks = this.shapeChecks(true);
    const maybe = checks && typeof terms.mode !== 'number' ? `if ${terms.mode} == ${unchecked} { ${checks} }` : '';
    const body = terms.mode === unchecked ? checks + write : `${maybe}if ${test} { ${write} }`;
    return helper.call(`store_${place.name}`, null, this.moves.join('') + body);
  }

  private dim(axis: number): LayoutTerm {
    return this.terms[`dim${axis}`]!;
  }

  private address(coordinates: LayoutTerm[]): string {
    const steps = coordinates.map((coordinate, axis) => multiplyTerms(coordinate, this.terms[`stride${axis}`]!));
    return String(addTerms(steps.reduce(addTerms, 0), this.terms.offset!));
  }

  /** A negative coordinate is a large u32, so one comparison serves for both ends. */
  private inside(): string {
    const tests = this.coordinates.map((at, axis) => {
      const dim = this.dim(axis);
      return `(u32(${at}) < ${typeof dim === 'number' ? `${Math.max(dim, 0)}u` : `u32(max(${dim}, 0))`})`;
    });
    return tests.join(' & ') || 'true';
  }

  /** What `clamp_undefined` leaves to the sanitizers. */
  private shapeChecks(writes = false): string {
    if (!this.helper.work.source.environment.withMarks) return '';
    return this.coordinates
      .map((at, axis) => `${SHAPE_CHECK}(${axis}, ${at}, ${this.dim(axis)}, ${Number(writes)});`)
      .join('');
  }

  private fill(): string {
    const { helper, place, terms } = this;
    const { fill, whole_fill: whole } = terms;
    if (!isInteger(place.scalar)) return `${place.scalar}(${helper.float(fill!)})`;
    if (typeof fill === 'number' && !Number.isInteger(fill)) {
      fail(
        'compile',
        `The clamp's constant is ${fill}, which the ${place.scalar} elements of \`${place.name}\` cannot hold.`,
        helper.span,
      );
    }
    return `${place.scalar}(${typeof whole === 'number' && place.scalar === 'u32' ? whole >>> 0 : whole})`;
  }

  private read(mode: ClampMode): string {
    const { helper, place, coordinates } = this;
    if (mode === 'undefined') return `${this.shapeChecks()}return ${place.read(this.address(coordinates))};`;
    if (this.axes.some((axis) => Number(this.dim(axis)) <= 0)) return `return ${this.fill()};`;
    if (mode === 'constant') {
      const value = helper.local('value');
      const read = place.read(this.address(coordinates));
      return `var ${value} = ${this.fill()}; if ${this.inside()} { ${value} = ${read}; } return ${value};`;
    }
    const lets: string[] = [];
    const bent = coordinates.map((at, axis): LayoutTerm => {
      const dim = this.dim(axis);
      const rest = helper.local(`rest${axis}`);
      if (dim === 1) return 0;
      if (mode === 'to_edge') return `clamp(${at}, 0, ${addTerms(dim, -1)})`;
      if (mode === 'repeat') {
        lets.push(`let ${rest} = ${at} % ${dim};`);
        return `select(${rest}, ${rest} + ${dim}, ${rest} < 0)`;
      }
      // At run time an extent of 1 makes this 0, and `% 0` is 0 in WGSL.
      const period = addTerms(multiplyTerms(2, dim), -2);
      const whole = typeof period === 'number' ? period : `(${period})`;
      lets.push(`let ${rest} = abs(${at} % ${whole});`);
      return `min(${rest}, ${whole} - ${rest})`;
    });
    return `${lets.join('')} return ${place.read(this.address(bent))};`;
  }
}
