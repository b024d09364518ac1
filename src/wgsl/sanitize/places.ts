// Follows a reference or a pointer from its variable, and puts a probe round each index on the way.
import { elementOf, lengthOf, pointee, scalarOf, sizeOf, strideOf, type Type } from '../sema/types.ts';
import type { Expression, Index, Member, Name, Named } from '../syntax/ast.ts';
import { callNode, nameNode } from '../syntax/tree.ts';
import type { Copier } from './copier.ts';
import type { Mode, Place, Step } from './probes.ts';
import type { Kind } from './session.ts';

/** What is done with a place. A `pointer` to it is kept for later. */
export interface Use {
  mode: Mode;
  atomic?: boolean;
  fenced?: boolean;
  pointer?: boolean;
}

export interface Reached {
  node: Expression;
  place: Place;
}

/** A value, or a variable that is a thread's own. */
const NOWHERE: Place = { memory: null, path: '', steps: [], offset: 0, size: 0, part: null };

export function isPath(node: Expression): boolean {
  if (node.kind === 'unary') return node.op === '&' || node.op === '*';
  return node.kind === 'name' || node.kind === 'index' || node.kind === 'member';
}

export class Places {
  constructor(
    private readonly copier: Copier,
    /** Where each pointer points. WGSL never changes one, and a function is copied for each place that it gets. */
    readonly pointers: Map<Named, Place>,
  ) {}

  kindOf({ memory, steps }: Place, { atomic, pointer }: Use): Kind {
    if (pointer || steps.some(({ held }) => held)) return 'always';
    if (memory?.space === 'workgroup') return atomic ? 'bytes' : 'races';
    const binding = memory && this.copier.session.bindings[memory.id];
    return binding?.kind !== 'storage' ? 'faults' : binding.writable && !atomic ? 'races' : 'bytes';
  }

  reach(node: Expression, use: Use): Reached {
    if (node.kind === 'name') return { node, place: this.start(node) };
    if (node.kind === 'member') return this.member(node, use);
    if (node.kind === 'index') return this.index(node, use);
    if (node.kind === 'paren' || (node.kind === 'unary' && isPath(node))) {
      const [field, from] = node.kind === 'paren' ? ['inner', node.inner] : ['operand', node.operand];
      const inner = this.reach(from, use);
      return { ...inner, node: { ...node, [field]: inner.node } };
    }
    return { node: this.copier.copy(node), place: NOWHERE };
  }

  private start(name: Name): Place {
    const { session } = this.copier;
    const target = session.targetOf.get(name);
    const memory = target?.kind === 'variable' ? session.memoryOf(target) : null;
    if (!memory) return (target && this.pointers.get(target)) ?? NOWHERE;
    const written = session.writtenAs(name);
    const path = written.kind === 'name' ? written.name : name.name;
    return { ...NOWHERE, memory, path, size: sizeOf(session.semantics.type(name)) };
  }

  private member(node: Member, use: Use): Reached {
    const { semantics } = this.copier.session;
    const { node: object, place } = this.reach(node.object, use);
    const type = pointee(semantics.type(node.object));
    const size = sizeOf(semantics.type(node));
    let next = place;
    if (place.memory && type.kind === 'struct') {
      const offset = place.offset + (type.members.find(({ name }) => name === node.member)?.offset ?? 0);
      next = { ...place, path: `${place.path}.${node.member}`, offset, size };
    } else if (place.memory && !place.part) {
      // A swizzle of several components loads the whole vector.
      const lane = node.member.length === 1 ? 'xyzwrgba'.indexOf(node.member) % 4 : null;
      next = { ...place, part: lane === null ? { offset: 0, size: place.size } : { offset: lane * size, size } };
    }
    return { node: { ...node, object }, place: next };
  }

  private index(node: Index, use: Use): Reached {
    const { copier } = this;
    const { session } = copier;
    const { node: object, place } = this.reach(node.object, use);
    const type = pointee(session.semantics.type(node.object));
    const [stride, lane] = [place.part ? 0 : strideOf(type), type.kind === 'vector'];
    const moved = (by: number, label: string, steps: Step[]): Place => {
      const size = sizeOf(elementOf(type));
      if (!place.memory || place.part) return { ...place, steps };
      if (lane) return { ...place, steps, part: { offset: by, size } };
      return { ...place, steps, path: `${place.path}[${label}]`, offset: place.offset + by, size };
    };
    const length = this.lengthOf(type, place);
    const known = session.semantics.integer(node.index);
    const index = copier.copy(node.index);
    if (length === null) {
      session.unchecked ??= node.span;
      return { node: { ...node, object, index }, place: NOWHERE };
    }
    // The compiler has checked such a constant.
    if (known !== undefined && typeof length === 'number')
      return { node: { ...node, object, index }, place: moved(known * stride, String(known), place.steps) };

    const signed = scalarOf(session.semantics.type(node.index)) !== 'u32';
    const step: Step = { probe: session.probes.length, stride, length, signed, held: !!use.pointer, lane };
    session.add({ kind: 'index', site: copier.siteOf(node), mode: use.mode, step, access: null });
    const { span } = node.index;
    const limit = typeof length === 'number' ? length : nameNode(`${session.prefix}length${length.extent}`, span);
    const args = [step.probe, signed ? callNode('u32', [index], span) : index, limit];
    const probed = copier.probe(`index_${this.kindOf(place, use)}`, args, span);
    return { node: { ...node, object, index: probed }, place: moved(0, '%', [...place.steps, step]) };
  }

  /** The outermost array of a storage variable ends with its operand, even where the binding is padded. */
  private lengthOf(type: Type, { memory, path, offset }: Place): Step['length'] | null {
    if (type.kind !== 'array' || memory?.space !== 'storage' || path.includes('[')) return lengthOf(type);
    const extent = { binding: memory.id, offset, stride: strideOf(type), count: type.count };
    return { extent: this.copier.session.extent(extent) };
  }
}
