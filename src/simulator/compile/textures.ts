// The texture functions. A texture lies in memory as an array of texels, with 4 bytes for each channel, so its loads and
// stores are accesses like any other, and a sample is a load of each texel that it mixes.
import { TEXTURE_FORMATS } from '../../tensor/texture.ts';
import type { SamplerBinding, StorageBinding } from '../../wgsl/bindings.ts';
import { coordinatesIn, type TextureParameter } from '../../wgsl/sema/textures.ts';
import { elementOf, sizeOf, type Type } from '../../wgsl/sema/types.ts';
import type { Call } from '../../wgsl/syntax/ast.ts';
import type { TextureBinding } from '../../wgsl/texture-bindings.ts';
import { ADDRESSING, STORED_FORMATS } from '../texels.ts';
import type { Frame } from './frame.ts';
import { Access, narrowed } from './memory.ts';
import { numberOperand, scalarsOf, ZERO, type Operand, type Place, type Scalars, type Value } from './values.ts';

type Sampling = Omit<SamplerBinding, 'kind'>;

const ONE = numberOperand(1);

/** Along one axis: the texels on either side of a point, and the weight of the second. */
interface Footprint {
  taps: Operand[];
  weight?: Operand;
}

class Texture {
  readonly binding: TextureBinding;
  /** Names for the width, the height, and the depth or the layers. */
  readonly size: string[];

  constructor(
    private readonly frame: Frame,
    private readonly whole: Place,
    private readonly node: Call,
  ) {
    const { binding } = whole.region.variable;
    this.binding = (frame.source.shader.bindings[binding] as StorageBinding).texture!;
    this.size = ['width', 'height', 'depth'].map((name) => name + binding);
  }

  /** The texel at whole coordinates, which may be out of bounds, as may the level. */
  checked(coordinates: Operand[], level: Operand | undefined): Place {
    const { frame, size } = this;
    const axes = ['x', 'y', this.binding.dimension === '3d' ? 'z' : 'layer'];
    const tests = coordinates.map(({ js }, i) => ({ js, axis: axes[i]!, length: size[i]! }));
    if (level && level.js !== '0') tests.unshift({ js: level.js, axis: 'level', length: '1' });
    const strays = tests.map(({ js, axis, length }) => {
      const id = frame.unit.tables.indexings.push({ site: frame.siteOf(this.node), axis, type: null }) - 1;
      return `${js} >>> 0 >= ${length} ? M.stray(${id}, ${js}, ${length}, null) : `;
    });
    return this.at(coordinates, strays.join(''));
  }

  at(coordinates: Operand[], unless = ''): Place {
    const type = elementOf(this.whole.type);
    const index = coordinates.reduceRight((outer, { js }, i) => `(${outer} * ${this.size[i]} + ${js})`, '0');
    return {
      ...this.whole,
      type,
      address: this.frame.code.compute(`${unless}(${index} * ${sizeOf(type)}) | 0`, coordinates),
    };
  }

  /** A channel that the format lacks is 0, or for alpha 1. */
  load(texel: Place): Operand[] {
    const { parts } = new Access(this.frame, texel, this.node, 'read').load();
    return [ZERO, ZERO, ZERO, ONE].map((absent, i) => parts[i] ?? absent);
  }

  store(texel: Place, value: Operand[]): void {
    const { format } = this.binding;
    const { channels, channel } = TEXTURE_FORMATS[format];
    const stored = (part: Operand): Operand =>
      channel.codec ? this.frame.code.compute(`storedAs(${STORED_FORMATS.indexOf(format)}, ${part.js})`, [part]) : part;
    new Access(this.frame, texel, this.node, 'write').store(
      scalarsOf(texel.type, value.slice(0, channels).map(stored)),
    );
  }

  footprint(coordinate: Operand, axis: number, offset: Operand, { filter, address }: Sampling): Footprint {
    const { code } = this.frame;
    const size = this.size[axis]!;
    const point = code.compute(`fround(${coordinate.js} * ${size})${filter === 'linear' ? ' - 0.5' : ''}`, [
      coordinate,
    ]);
    const tap = (step: number): Operand =>
      code.compute(`${ADDRESSING[address]}(floor(${point.js}) + ${offset.js} + ${step}, ${size})`, [point]);
    if (filter === 'nearest') return { taps: [tap(0)] };
    return { taps: [tap(0), tap(1)], weight: code.compute(`fract(${point.js}) || 0`, [point]) };
  }

  /** Mixes along the last of `footprints`, and each side of that along the others. `outer` has the later coordinates. */
  sample(footprints: Footprint[], outer: Operand[]): Operand[] {
    const { taps, weight } = footprints.at(-1) ?? {};
    if (!taps) return this.load(this.at(outer));
    const [low, high] = taps.map((tap) => this.sample(footprints.slice(0, -1), [tap, ...outer]));
    if (!weight) return low!;
    return low!.map((a, i) => {
      const b = high![i]!;
      const mixed = narrowed(`${weight.js} === 0 ? ${a.js} : mix(${a.js}, ${b.js}, ${weight.js})`, 'f32');
      return a === b ? a : this.frame.code.compute(mixed, [a, b, weight]);
    });
  }
}

/** `args` are the values of `params`. Null where it gives no value. */
export function callTexture(
  frame: Frame,
  node: Call,
  params: TextureParameter[],
  args: Value[],
  type: Type,
): Scalars | null {
  const { name } = node.callee;
  const given = (param: string): Value | undefined => args[params.findIndex((one) => one.name === param)];
  const parts = (param: string): Operand[] => (given(param) as Scalars | undefined)?.parts ?? [];
  const texture = new Texture(frame, given('t') as Place, node);
  const { size, binding } = texture;
  const result = (all: Operand[]): Scalars => scalarsOf(type, all);
  const constant = (js: string): Operand => ({ js, tag: '0' });

  if (name === 'textureDimensions') return result(size.slice(0, coordinatesIn(binding.dimension)).map(constant));
  if (name === 'textureNumLayers') return result([constant(size[2]!)]);
  if (name === 'textureNumLevels') return result([ONE]);
  if (name === 'textureLoad' || name === 'textureStore') {
    const texel = texture.checked([...parts('coords'), ...parts('array_index')], parts('level')[0]);
    if (name === 'textureLoad') return result(texture.load(texel));
    texture.store(texel, parts('value'));
    return null;
  }

  // With one level, and one filter for magnifying and minifying, no level or gradient changes a sample.
  const sampler = frame.source.shader.bindings[(given('s') as Place).region.variable.binding] as Sampling;
  const sampling: Sampling = {
    filter: name === 'textureGather' ? 'linear' : sampler.filter,
    address: name === 'textureSampleBaseClampToEdge' ? 'clamp-to-edge' : sampler.address,
  };
  const footprints = parts('coords').map((one, axis) =>
    texture.footprint(one, axis, parts('offset')[axis] ?? ZERO, sampling),
  );
  const layer = parts('array_index').map((one) => frame.code.compute(`clampedTexel(${one.js}, ${size[2]})`, [one]));
  if (name !== 'textureGather') return result(texture.sample(footprints, layer));
  const component = Number(parts('component')[0]!.js);
  const [[left, right], [top, bottom]] = footprints.map(({ taps }) => taps) as [Operand[], Operand[]];
  const corners = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ] as Operand[][];
  return result(corners.map((corner) => texture.load(texture.at([...corner, ...layer]))[component]!));
}
