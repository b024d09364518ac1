// The files of a draft.
import type { Project } from '../base/project.ts';
import { GENERATOR_FILE, generatorName, isGenerated } from './block.ts';
import { operandName, type Sketch } from './sketch.ts';
import { CONTRACT_FILE } from './source/gather.ts';

export function projectOf(sketch: Sketch, contract: string): Project {
  const generators = sketch.operands.filter(isGenerated).map((operand) => {
    const array = `arrays[${JSON.stringify(operandName(operand, sketch))}]`;
    return `export function ${generatorName(operand, sketch)}(arrays) {\n  ${array}.forEach((_, i, all) => (all[i] = i));\n}\n`;
  });
  const files = new Map([[CONTRACT_FILE, contract], ...sketch.source.files]);
  if (generators.length > 0) files.set(GENERATOR_FILE, `// Indices that all differ.\n${generators.join('\n')}`);
  return files;
}
