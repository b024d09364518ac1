// Writes the parts of the reference that come from the code. Each lies between `<!-- generated: NAME -->` and
// `<!-- end -->`, and src/docs/generated.test.ts fails while one is stale.
import type { Option } from 'commander';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { CODES } from '../src/base/codes.ts';
import { PROJECT_LIMITS } from '../src/base/project.ts';
import { describeCommands } from '../src/cli/program.ts';
import { LIMITS } from '../src/contract/limits.ts';
import { FRONT_MATTER } from '../src/contract/schema.ts';
import { IMPLEMENTATION_KEYS, WEBGPU_SECTION } from '../src/contract/webgpu/schema.ts';
import { MAX_PICTURE_SIDE } from '../src/plan/play.ts';
import { POLICY } from '../src/tune/policy.ts';
import { GENERIC_LIMITS } from '../src/wgsl/generics/request.ts';

const REFERENCE = new URL('../docs/reference/', import.meta.url);
const REGION = /(<!-- generated: (.*) -->\n)[^]*?(<!-- end -->)/g;

const code = (text: unknown): string => `\`${text}\``;
const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;
const mebibytes = (bytes: number): string => `${bytes / 2 ** 20} MiB`;

function table(head: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => cell.toLocaleString('en-US').replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(head), `${'|---'.repeat(head.length)}|`, ...rows.map(line)].join('\n');
}

/** The keys that get a table of their own, in the order of the page. A table lists the keys beneath it too. */
const KEY_TABLES = new Map([
  ['', 'A section'],
  ['accept.inputs', 'An input'],
  ['return.outputs', 'An output'],
  ['cases', 'A case'],
  ['variants', 'A variant'],
  ['variants[].steps', 'A step'],
  ['precision', '`precision`'],
  ['cost', '`cost`'],
  ['chosen', '`chosen`'],
  ['lesson', '`lesson`'],
  ['play', '`play`'],
  ['caps', '`caps`'],
  ['accept.inputs[].fdx', "An input's `fdx`"],
]);

/** The schema of one item of a list or mapping, and how a path says so. */
function itemOf(schema: z.core.$ZodType, suffix = ''): [z.core.$ZodType, string] {
  if (schema instanceof z.ZodOptional) return itemOf(schema.unwrap(), suffix);
  if (schema instanceof z.ZodArray) return itemOf(schema.element, `${suffix}[]`);
  if (schema instanceof z.ZodMap) return itemOf(schema.valueType, `${suffix}.NAME`);
  return [schema, suffix];
}

function contractKeys(): string {
  const tables = new Map([...KEY_TABLES.values(), 'Front matter'].map((heading) => [heading, [] as string[][]]));
  const listed = new Set<z.core.$ZodType>();

  function visit(object: z.ZodObject, path: string, heading: string, prefix: string): void {
    listed.add(object);
    for (const [name, field] of Object.entries<z.ZodType>(object.shape)) {
      if (object === WEBGPU_SECTION && IMPLEMENTATION_KEYS.includes(name)) continue;
      const [item, suffix] = itemOf(field);
      const words = z.globalRegistry.get(item)?.examples as string[] | undefined;
      const values = words && words.length <= 8 ? ` Values: ${words.map(code).join(', ')}.` : '';
      tables.get(heading)!.push([code(prefix + name), field.description + values]);
      const own = KEY_TABLES.get(path + name);
      if (!(item instanceof z.ZodObject) || listed.has(item)) continue;
      // A variant shares `cost` and `precision` with its section, and they are listed under the section's name.
      if (!own && KEY_TABLES.has(name)) continue;
      visit(item, `${path}${name}${suffix}.`, own ?? heading, own ? '' : `${prefix}${name}${suffix}.`);
    }
  }

  visit(WEBGPU_SECTION, '', KEY_TABLES.get('')!, '');
  visit(FRONT_MATTER, '---', 'Front matter', '');
  return [...tables].map(([heading, rows]) => `## ${heading}\n\n${table(['Key', 'Meaning'], rows)}`).join('\n\n');
}

const COMMANDS = describeCommands(() => {}).commands;
const isPolicy = (option: Option): boolean => option.helpGroupHeading === 'Policy:';

function command(name: string): string {
  const found = COMMANDS.find((one) => one.name() === name)!;
  const own = found.options.filter((option) => !isPolicy(option));
  const rows = [
    ...found.registeredArguments.map((argument) => [argument.name(), argument] as const),
    ...own.map((option) => [option.flags, option] as const),
  ].map(([term, { description, argChoices, defaultValue }]) => [
    code(term),
    sentence(description) +
      (argChoices ? ` Values: ${argChoices.map(code).join(', ')}.` : '') +
      (defaultValue === undefined ? '' : ` Default: ${code(defaultValue)}.`),
  ]);
  const required = own.filter(({ mandatory }) => mandatory).map(({ flags }) => ` ${flags}`);
  const policy =
    own.length < found.options.length ? ' It also takes the flags of [the policy](tuning.md#the-policy).' : '';
  const usage = code(`assay ${name} ${found.usage()}${required.join('')}`);
  return `${usage}\n\n${sentence(found.description())}${policy}\n\n${table(['Argument', 'Meaning'], rows)}`;
}

function policy(): string {
  const options = COMMANDS.find((one) => one.name() === 'tune')!.options;
  const rows = Object.entries(POLICY.shape).map(([name, field]) => {
    const { long, argChoices } = options.find((option) => option.attributeName() === name)!;
    const values = argChoices ? ` Values: ${argChoices.map(code).join(', ')}.` : '';
    return [code(name), code(long), code(field.parse(undefined)), sentence(field.description!) + values];
  });
  return table(['Name', 'Flag', 'Default', 'Meaning'], rows);
}

function diagnostics(): string {
  const sections = Object.entries(CODES).map(([heading, codes]) => {
    const rows = Object.entries(codes).map(([name, meaning]) => [code(name), meaning]);
    return `## ${heading}\n\n${table(['Code', 'Meaning'], rows)}`;
  });
  return sections.join('\n\n');
}

const LIMIT_ROWS: Record<string, [string, string | number][]> = {
  files: [
    ['Files in a project', PROJECT_LIMITS.files],
    ['All its files together', mebibytes(PROJECT_LIMITS.totalBytes)],
    ['One text file', mebibytes(PROJECT_LIMITS.textBytes)],
    ['Characters in a path', PROJECT_LIMITS.pathLength],
  ],
  contracts: [
    ['Cases and records of a project, together', LIMITS.expanded],
    ['Characters in a contract', LIMITS.fileLength],
    ['Sections in a contract', LIMITS.sections],
    ['Characters in a block', LIMITS.blockLength],
    ['Nesting in a block', LIMITS.yamlDepth],
    ['Listed items in a block', LIMITS.items],
    ['Keys in a mapping', LIMITS.keys],
    ['Cases of a section, with sweeps expanded', LIMITS.cases],
    ['Variants of a section', LIMITS.variants],
    ['Inputs, outputs, dims, conditions, includes or scratch buffers', LIMITS.names],
    ['Items of `chosen`', LIMITS.chosen],
    ['Hints of a lesson', LIMITS.hints],
    ['Executions in a played frame', LIMITS.stepsPerFrame],
    ['Pixels along a side of a played image', MAX_PICTURE_SIDE],
    ['Axes of an operand', LIMITS.rank],
    ['Members of an `element`, nested ones included', LIMITS.members],
    ["Combinations of a variant's tuning parameters", LIMITS.tuneCombinations],
    ['Steps of a variant, as written', LIMITS.steps],
    ['Depth of calls between kernels', LIMITS.callDepth],
    ['Characters in an expression', LIMITS.expressionLength],
    ['Nesting in an expression', LIMITS.expressionDepth],
    ['Characters in a name or an entry point', LIMITS.nameLength],
    ['Diagnostics shown for a section, errors first', LIMITS.diagnostics],
    ['Mistakes in a block before reading stops', LIMITS.reported],
  ],
  generics: [
    ['Specializations in a chain', GENERIC_LIMITS.depth],
    ['Specializations in all', GENERIC_LIMITS.specializations],
    ['Iterations of one unrolled loop', GENERIC_LIMITS.iterations],
    ['Terms and statements after expansion', GENERIC_LIMITS.nodes],
    ['Characters in a type', GENERIC_LIMITS.typeLength],
  ],
};

const GENERATORS = new Map<string, () => string>([
  ['contract-keys', contractKeys],
  ['policy', policy],
  ['diagnostics', diagnostics],
  ...COMMANDS.map((one) => [`command ${one.name()}`, () => command(one.name())] as const),
  ...Object.entries(LIMIT_ROWS).map(
    ([name, rows]) => [`limits ${name}`, () => table(['What', 'Limit'], rows)] as const,
  ),
]);

/** Each page of the reference as it is, and as it should be. It throws if a part, such as a new command, has no place. */
export function generatePages(): { path: string; written: string; fresh: string }[] {
  const unplaced = new Set(GENERATORS.keys());
  const pages = readdirSync(REFERENCE).map((name) => {
    const path = fileURLToPath(new URL(name, REFERENCE));
    const written = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
    const fresh = written.replace(REGION, (_, start: string, part: string, end: string) => {
      if (!unplaced.delete(part)) throw new Error(`${name} asks for \`${part}\`, which is unknown or already placed.`);
      return `${start}\n${GENERATORS.get(part)!()}\n\n${end}`;
    });
    return { path, written, fresh };
  });
  if (unplaced.size > 0) throw new Error(`No page of docs/reference has a place for: ${[...unplaced].join(', ')}.`);
  return pages;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { path, fresh } of generatePages()) writeFileSync(path, fresh);
}
