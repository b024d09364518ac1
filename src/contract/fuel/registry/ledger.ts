// Reads Fuel's ledger of measurements. Its hashes are bare u64s, which `JSON.parse` would round.
import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { capture, fail, type Outcome } from '../../../base/outcome.ts';
import { listed } from '../../../base/suggest.ts';
import { plainText } from '../../../base/text.ts';

const CLAIMS = ['bit_stable_on_same_hardware', 'max_ulp', 'max_relative', 'max_absolute', 'accept_coverage'];
const RESULTS = ['pass', 'fail', 'no_reference'];

export interface Measurement {
  /** `kernel_ref`, which identifies nothing to Fuel. */
  label: string;
  backend: string;
  dtypes: string[];
  /** 16 hex digits, as in a record. */
  revision: string;
  claim: string;
  result: string;
}

export function parseLedger(file: string, written: string): Outcome<Measurement[]> {
  const text = plainText(written);

  function reject(message: string, offset: number): never {
    const lines = text.slice(0, offset).split('\n');
    const [line, column] = [lines.length, lines.at(-1)!.length + 1];
    return fail('BadLedger', message, { file, line, column, endLine: line, endColumn: column });
  }

  function parse(): Node {
    const errors: ParseError[] = [];
    let root: Node | undefined;
    try {
      root = parseTree(text, errors, { disallowComments: true });
    } catch (thrown) {
      // The parser recurses. Firefox has an error type of its own for a full stack.
      if (thrown instanceof RangeError || (thrown as Error).name === 'InternalError')
        reject('This JSON nests too deep.', 0);
      throw thrown;
    }
    if (!errors[0]) return root!;
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    return reject(`A ledger is JSON, and this is not: ${words.toLowerCase()}.`, errors[0].offset);
  }

  function measurement(item: Node, index: number): Measurement {
    const wrong = (message: string, at: Node): never => reject(`Measurement ${index + 1} ${message}`, at.offset);
    if (item.type !== 'object') wrong('must be an object.', item);
    const fields = new Map(item.children!.map(({ children }) => [children![0]!.value as string, children![1]!]));
    const field = (name: string): Node => fields.get(name) ?? wrong(`has no \`${name}\`.`, item);
    const string = (name: string, node = field(name)): string =>
      node.type === 'string' ? (node.value as string) : wrong(`needs text in \`${name}\`.`, node);
    const word = (name: string, known: string[]): string => {
      const value = string(name);
      if (known.includes(value)) return value;
      return wrong(
        `has an unknown \`${name}\`, \`${value.slice(0, 80)}\`. The choices are ${listed(known)}.`,
        field(name),
      );
    };

    const backend = string('backend');
    const [dtypes, hash] = [field('dtypes'), field('kernel_revision_hash')];
    if (dtypes.type !== 'array') wrong('needs a list in `dtypes`.', dtypes);
    const digits = hash.type === 'string' ? (hash.value as string) : text.slice(hash.offset, hash.offset + hash.length);
    if (!/^\d{1,20}$/.test(digits) || BigInt(digits) >= 2n ** 64n)
      wrong('needs a whole number below 2^64, in decimal digits, in `kernel_revision_hash`.', hash);
    return {
      label: fields.get('kernel_ref')?.type === 'string' ? string('kernel_ref') : '',
      backend,
      dtypes: dtypes.children!.map((dtype) => string('dtypes', dtype)),
      revision: BigInt(digits).toString(16).padStart(16, '0'),
      claim: word('claim', CLAIMS),
      result: word('result', RESULTS),
    };
  }

  return capture(() => {
    const root = parse();
    if (root.type !== 'array') reject('A ledger is a list of measurements, so it starts with `[`.', root.offset);
    return root.children!.map(measurement);
  });
}
