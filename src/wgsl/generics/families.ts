// A family is an array whose elements differ in type, as in `array<Level<(8 >> #0)>, 4>`. It is emitted as a struct
// with a member for each element, so it can be indexed only by constants.
import { counted } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { pointee } from '../sema/types.ts';
import type { Expression, Field, Index, Name, Node } from '../syntax/ast.ts';
import { print } from '../syntax/printer.ts';
import { holds, isFamilyIndex } from '../syntax/tree.ts';
import { typeArgument, type Argument } from './argument.ts';
import { integerOf, literalOf } from './constant.ts';
import type { CopyFrame } from './frame.ts';
import type { ModuleWriter } from './output.ts';

/** WGSL's limit on the members of a struct. */
const MAX_ELEMENTS = 1023;

export function isFamily(node: Node): node is Name {
  if (node.kind !== 'name' || node.name !== 'array' || node.written === undefined) return false;
  return holds(node.template[0]!, isFamilyIndex);
}

export class Families {
  private readonly byElements = new Map<string, Argument>();
  /** By the name of the struct that is emitted. */
  private readonly lengths = new Map<string, number>();

  indexValue(node: Name, frame: CopyFrame): Expression {
    const index = frame.indices[Number(node.name.slice(1))];
    if (index !== undefined) return literalOf({ value: BigInt(index), scalar: 'int' }, frame.at(node));
    const depth = frame.indices.length;
    const why =
      depth > 0
        ? `This family has ${counted(depth, 'dimension')}, so its last index is \`#${depth - 1}\`.`
        : `\`${node.name}\` is an index of a family. It stands only in an array's element type, as in \`array<Level<#0>, 4>\`.`;
    return fail('compile', why, frame.at(node));
  }

  type(node: Name, frame: CopyFrame): Expression {
    const { quiet } = frame;
    frame.quiet = true;
    const family = this.build(node, frame, frame.at(node));
    frame.quiet = quiet;
    return family.at(frame.at(node));
  }

  /** `node` is already specialized. */
  index(node: Index, output: ModuleWriter): Expression {
    const type = pointee(output.semantics.type(node.object));
    const length = type.kind === 'struct' ? this.lengths.get(type.name) : undefined;
    if (length === undefined) return node;
    const index = integerOf('The elements of a family differ in type, so its index', node.index, output);
    if (index < 0 || index >= length) {
      const advice = 'If this is never reached, put it under `@static if`.';
      fail(
        'compile',
        `This family has ${counted(length, 'element')}, and so no element ${index}. ${advice}`,
        node.span,
      );
    }
    return { kind: 'member', object: node.object, member: `e${index}`, span: node.span };
  }

  private build(node: Name, frame: CopyFrame, site: Span): Argument {
    const { output, requests } = frame.work;
    const span = frame.at(node);
    const [element, count] = node.template as [Expression, Expression?];
    if (!count || node.template.length > 2) fail('compile', 'A family needs a length: `array<Level<#0>, 4>`.', span);
    const length = integerOf("A family's length", frame.copy(count), output);
    if (length < 1 || length > MAX_ELEMENTS) {
      fail('compile', `A family has 1 to ${counted(MAX_ELEMENTS, 'element')}, and this one has ${length}.`, span);
    }
    const elements = Array.from({ length }, (_, index) => {
      frame.indices.push(index);
      const type = isFamily(element)
        ? this.build(element, frame, site)
        : frame.work.arguments.of(frame.copy(element), frame.depth);
      if (type.constant) fail('compile', `The element of a family is a type, and this is ${type.text}.`, span);
      if (!isFamily(element as Node)) {
        const familyType = (element as Name).written ?? print(element).text;
        requests.note(type, site, { kind: 'array-element', arrayIndices: [...frame.indices], familyType });
      }
      frame.indices.pop();
      return type;
    });
    return this.declared(elements, frame, span);
  }

  private declared(elements: Argument[], { work }: CopyFrame, span: Span): Argument {
    const key = elements.map(({ text }) => text).join(' ');
    if (this.byElements.has(key)) return this.byElements.get(key)!;
    const name = work.output.fresh(/^\p{XID_Continue}+/u.exec(key)![0].replace(/_family.*/, ''), 'family');
    const members = elements.map((element, i): Field => ({
      kind: 'field',
      attributes: [],
      name: `e${i}`,
      type: element.at(span) as Name,
      span,
    }));
    work.output.add({ kind: 'struct', name, generics: [], members, span });
    // As an argument it goes by its emitted name, which equal families share.
    const family = typeArgument(name, [], span);
    work.arguments.structs.set(name, family);
    this.lengths.set(name, elements.length);
    this.byElements.set(key, family);
    return family;
  }
}
