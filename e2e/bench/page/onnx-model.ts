// Small ONNX models, built in memory.
import proto from 'onnx-proto';
import type { Data } from './data.ts';

const { ModelProto, AttributeProto } = proto.onnx;
const { INT, INTS, FLOAT, STRING } = AttributeProto.AttributeType;

export type Tensor = Data | { type: 'int64'; shape: number[]; values: BigInt64Array };
type Attribute = number | number[] | string | { float: number };
/** The op, with `com.microsoft.` in front of one of ONNX Runtime's own; its inputs; its output. */
export type Node = [op: string, inputs: string[], output: string, attributes?: Record<string, Attribute>];

/** Its result is called `out`. */
export interface Graph {
  name: string;
  inputs: Record<string, Tensor>;
  /** Initializers, which the runtime may lay out as it likes. */
  weights?: Record<string, Tensor>;
  nodes: Node[];
  out: Pick<Data, 'type' | 'shape'>;
  /** The result has the contract's axes in this order. */
  axes?: number[];
  layout?: 'NCHW' | 'NHWC';
  /** Why it cannot be run. */
  refusal?: string;
}

const CODES = { float32: 1, uint8: 2, int32: 6, int64: 7, uint32: 12 };
const MICROSOFT = 'com.microsoft';

export const bytesOf = ({ values }: Tensor): Uint8Array<ArrayBuffer> =>
  new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);

export function int64(shape: number[], values: ArrayLike<number>): Tensor {
  return { type: 'int64', shape, values: BigInt64Array.from(values, BigInt) };
}

function attributeOf([name, value]: [string, Attribute]): object {
  if (typeof value === 'number') return { name, type: INT, i: value };
  if (typeof value === 'string') return { name, type: STRING, s: new TextEncoder().encode(value) };
  return 'float' in value ? { name, type: FLOAT, f: value.float } : { name, type: INTS, ints: value };
}

function infoOf([name, { type, shape }]: [string, Pick<Tensor, 'type' | 'shape'>]): object {
  return {
    name,
    type: { tensorType: { elemType: CODES[type], shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
  };
}

export function modelOf({ name, inputs, weights = {}, nodes, out }: Graph): Uint8Array {
  const graph = {
    name,
    input: Object.entries(inputs).map(infoOf),
    output: [infoOf(['out', out])],
    initializer: Object.entries(weights).map(([name, one]) => ({
      name,
      dataType: CODES[one.type],
      dims: one.shape,
      rawData: bytesOf(one),
    })),
    node: nodes.map(([op, input, output, attributes = {}]) => ({
      name: output,
      domain: op.startsWith(MICROSOFT) ? MICROSOFT : '',
      opType: op.split('.').at(-1),
      input,
      output: [output],
      attribute: Object.entries(attributes).map(attributeOf),
    })),
  };
  const opsetImport = [
    { domain: '', version: 18 },
    { domain: MICROSOFT, version: 1 },
  ];
  return ModelProto.encode({ irVersion: 8, opsetImport, graph }).finish();
}
