import type { Code } from '../base/codes.ts';
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import type { Field } from './field.ts';
import type { MarkdownOutline } from './markdown.ts';
import { read } from './read.ts';
import { FRONT_MATTER, type Provider } from './schema.ts';
import { backendNamed, BACKENDS, WEBGPU } from './vocabulary.ts';
import { parseYaml } from './yaml.ts';

const VERSION = 1;

export interface FrontMatter {
  provider: Provider;
  /** The code of an error in it, which rejects every section of the file. */
  broken?: Code;
  /** What FKC asks for and it leaves out. Only a WebGpu section can do without. */
  lacks?: string;
}

export function readFrontMatter(written: MarkdownOutline['frontMatter'], diagnostics: Diagnostic[]): FrontMatter {
  if (written === 'absent') return { provider: {}, lacks: 'front matter on line 1, with `fkc_version` and `provider`' };
  if (written === 'malformed') return { provider: {}, broken: 'MalformedFrontMatter' };

  const found: Diagnostic[] = [];
  const outcome = capture(() => readKeys(parseYaml(written, found).root));
  if (!outcome.ok) found.push(...outcome.diagnostics);
  for (const diagnostic of found) diagnostics.push(diagnostic);
  return { ...(outcome.ok ? outcome.value : { provider: {} }), broken: found.find(isError)?.code };
}

function readKeys(root: Field): FrontMatter {
  const { fkc_version: version, provider = {} } = (root.node && read(root, FRONT_MATTER, 'fkc')) ?? {};
  if (version !== undefined && version > VERSION)
    root
      .at('fkc_version')
      .error('UnsupportedVersion', `This is FKC version ${version}; Assay reads version ${VERSION}.`);
  if (backendNamed(provider.backend) !== WEBGPU)
    root.at('provider', 'backend').oneOf(BACKENDS, 'UnknownBackend', 'warn');

  const absent = (['name', 'backend', 'kernel_source'] as const).find((key) => provider[key] === undefined);
  const lacks = version === undefined ? 'fkc_version' : absent && `provider.${absent}`;
  return { provider, lacks: lacks && `\`${lacks}\` in the front matter` };
}
