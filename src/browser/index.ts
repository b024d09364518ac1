// The library for a page: what a bundler gives for `import { open } from 'assay'`.
import { AssayError } from '../base/outcome.ts';
import { Engine } from '../engine/engine.ts';
import {
  DEVICE_LOST,
  OpenProject,
  projectOf,
  wantsSimulator,
  type Files,
  type Host,
  type OpenOptions,
} from '../engine/library.ts';
import { serverOn } from '../engine/protocol.ts';
import { hasLink } from '../share/link.ts';
import { sandboxedReference } from './call.ts';
import { closeSandbox, openSandbox } from './frames.ts';
import { browserGpu } from './gpu.ts';

export * from '../index.ts';

const NO_ADAPTER =
  "This page has no WebGPU adapter. It needs a browser with WebGPU, and https or localhost. With `adapter: 'simulator'`, `run` and `check` need none.";

/** One for all projects, since it numbers the page's sandboxes. */
const callReference = sandboxedReference({ openSandbox, closeSandbox });

function needsNode(option: string): never {
  throw new AssayError('usage', `The option \`${option}\` needs Node: a page has no files.`);
}

function rejectPath(option: string, path: string | undefined): undefined {
  if (path !== undefined) needsNode(option);
}

/** Opens the project in a share link, or in an object of files by their paths. */
export async function open(source: string | URL | Files, options: OpenOptions = {}): Promise<OpenProject> {
  const { device } = options;
  const simulator = wantsSimulator(options);
  if (typeof document === 'undefined')
    throw new AssayError('usage', 'Call `open` in a page and not in a worker: a reference runs in a sandboxed frame.');
  const given = source instanceof URL ? source.href : source;
  if (typeof given === 'string' && !hasLink(given))
    throw new AssayError('usage', 'A page cannot open a folder. Give `open` a share link, or `{ path: text }`.');
  const project = projectOf(given);
  const engine = simulator
    ? new Engine({ gpu: undefined, simulation: 'always', callReference })
    : new Engine({ gpu: browserGpu(), device, callReference, runtime: navigator.userAgent });
  const host: Host = {
    engine: async (cache) => rejectPath('cache', cache) ?? engine,
    server: async (cache) => serverOn(await host.engine(cache)),
    saver: async (out) => rejectPath('out', out),
    arraySaver: async () => needsNode('save'),
    reportSaver: async () => needsNode('junit'),
    version: async () => needsNode('against'),
    noAdapter: device ? DEVICE_LOST : NO_ADAPTER,
    simulator,
    close: () => engine.dispose(),
  };
  return new OpenProject(host, project);
}
