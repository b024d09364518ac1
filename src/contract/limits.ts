import { PROJECT_LIMITS } from '../base/project.ts';

/** What a contract may ask for. Its text may be untrusted, so each of these fails quickly once passed. */
export const LIMITS = {
  /** Characters in a file, and in one block of YAML. */
  fileLength: PROJECT_LIMITS.textBytes,
  blockLength: 2 ** 18,
  /** Of a file. */
  sections: 10_000,
  /** Collections inside one another. Aliases are forbidden outright, so a block is no larger than its text. */
  yamlDepth: 32,
  /** Of all the lists and `{ }` mappings of a block together. */
  items: 2 ** 15,
  /** Of one mapping. */
  keys: 256,
  /** Of a name or a path, which every record or case of a sweep repeats. */
  nameLength: 255,
  expressionLength: 1000,
  expressionDepth: 64,
  rank: 8,
  /** Of a struct that is an element, nested ones included. */
  members: 256,
  /** Of a section: its inputs, its outputs, its dims, the dtypes of an input, the conditions of a `where`, each. */
  names: 64,
  /** Items of `chosen`. */
  chosen: 1024,
  /** Of a section, once its sweeps are expanded. */
  cases: 1000,
  variants: 100,
  stepsPerFrame: 256,
  /** Of a lesson. */
  hints: 16,
  /** Of a variant: the product of its lists' lengths. */
  tuneCombinations: 1e12,
  /** Of a variant, as written. */
  steps: 256,
  /** Kernels that call kernels. */
  callDepth: 16,
  /** The cases and records of a project together. A few lines can ask for a thousand of either. */
  expanded: 100_000,
  /** Shown for one section. */
  diagnostics: 100,
  /** Found in one block before its reading stops. Wording a diagnostic costs far more than reading a value. */
  reported: 2000,
};

/** Of a ledger. It is not beside its parser, so that the page can reject a file without loading that. */
export const LEDGER_BYTES = 16 * 2 ** 20;
