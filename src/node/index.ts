// The library for Node. The engine is loaded on first use, which the command line's own process never comes to.
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AssayError } from '../base/outcome.ts';
import { junitXml } from '../check/junit.ts';
import { benchOn, type BenchDocument, type BenchOptions } from '../engine/bench.ts';
import type { Engine } from '../engine/engine.ts';
import {
  DEVICE_LOST,
  OpenProject,
  projectOf,
  wantsSimulator,
  type Files,
  type Host,
  type OpenOptions,
} from '../engine/library.ts';
import { hasLink } from '../share/link.ts';
import { loadExamples } from './examples.ts';
import { loadFolder } from './folder.ts';
import { isolatedServer } from './isolated.ts';
import { noAdapterMessage } from './requirements.ts';
import type { TuningFilePlace } from './tuning-file.ts';

export * from '../index.ts';

export interface NodeOptions extends OpenOptions {
  /**
   * Each call but `prepare` holds the GPU in a process of its own, as a command does. A driver that crashes then gives
   * a `crashed` error with the results so far, and Dawn's warnings stay off stdout.
   */
  isolate?: boolean;
}

function hostFor(folder: string | undefined, options: NodeOptions): Host {
  const { device, isolate } = options;
  if (device && isolate)
    throw new AssayError('usage', 'A device cannot be used in another process. Give `device` or `isolate`.');
  const simulator = wantsSimulator(options);
  const cwd = process.cwd();
  /** By the file of its cache. */
  const engines = new Map<string | undefined, Engine>();
  const placeOf = (named: string | undefined, usual: string): TuningFilePlace | undefined => {
    const path = named ?? (folder === undefined ? undefined : join(folder, '.assay', usual));
    return path === undefined ? undefined : { path, inProject: named === undefined };
  };
  const cacheAt = (named: string | undefined): TuningFilePlace | undefined => {
    const place = placeOf(named, 'tuning.json');
    return place && { ...place, path: resolve(cwd, place.path) };
  };

  const host: Host = {
    async engine(cache) {
      const place = cacheAt(cache);
      const engine =
        engines.get(place?.path) ?? (await (await import('./dawn.ts')).openEngine({ cache: place, simulator }, device));
      engines.set(place?.path, engine);
      return engine;
    },
    async server(cache) {
      if (isolate) return isolatedServer({ cache: cacheAt(cache), simulator });
      return (await import('../engine/protocol.ts')).serverOn(await host.engine(cache));
    },
    async saver(out) {
      const place = placeOf(out, 'export');
      return place && (await import('./export-folder.ts')).saverTo(cwd, place.path, place.inProject);
    },
    arraySaver: async (out) => (await import('./array-folder.ts')).arraySaverTo(cwd, out),
    async reportSaver(file) {
      const { writeFiles } = await import('./write.ts');
      return (report) => writeFiles([[resolve(cwd, file), junitXml([{ ...report, folder: folder ?? '' }])]]);
    },
    version: async (name) => (await import('./revision.ts')).loadVersion(name, folder),
    get noAdapter() {
      return device ? DEVICE_LOST : noAdapterMessage();
    },
    simulator,
    async close() {
      for (const engine of engines.values()) await engine.dispose();
    },
  };
  return host;
}

/** Opens the project in a folder, in a share link, or in an object of files by their paths. It reads them once, now. */
export async function open(source: string | URL | Files, options: NodeOptions = {}): Promise<OpenProject> {
  const given = source instanceof URL ? (source.protocol === 'file:' ? fileURLToPath(source) : source.href) : source;
  if (typeof given !== 'string' || hasLink(given))
    return new OpenProject(hostFor(undefined, options), projectOf(given));
  const { project, diagnostics } = loadFolder(given);
  return new OpenProject(hostFor(given, options), project, diagnostics);
}

/** Benchmarks the device: verifies and tunes the gallery within a budget, and tests the timer. */
export async function bench(options: BenchOptions & Omit<NodeOptions, 'adapter'> = {}): Promise<BenchDocument> {
  const { device, isolate, ...own } = options;
  const host = hostFor(undefined, { device, isolate });
  return benchOn(host, loadExamples(), own).finally(() => host.close());
}
