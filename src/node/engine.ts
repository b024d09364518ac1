// The engine on Dawn, with Node's sandbox for references and a file for tuning decisions.
import { Engine } from '../engine/engine.ts';
import { dawnVersion, loadDawn, openGpu } from './dawn.ts';
import { callReference } from './reference.ts';
import { TuningFile, type TuningFilePlace } from './tuning-file.ts';

/** Without a `cache`, decisions last as long as the engine. */
export async function openEngine(cache: TuningFilePlace | undefined, device?: GPUDevice): Promise<Engine> {
  // Beside the caller's device, Dawn only says which features the language has, which takes no adapter.
  const gpu = device ? (await loadDawn()).create([]) : await openGpu();
  const tuningStore = cache && new TuningFile(cache);
  return new Engine({ gpu, device, callReference, tuningStore, runtime: dawnVersion() });
}
