// A played frame as a case: the inputs and params of its last execution, for the debugger.
import { resolvePath } from '../../base/project.ts';
import type { CaseInput } from '../../contract/edit/add-case.ts';
import { download } from '../../export/embedded/resources.ts';
import { elementBytes } from '../../plan/plan.ts';
import { memberViewsOf } from '../../plan/stored.ts';
import { decode } from '../../tensor/dtype.ts';
import { writeNpy } from '../../tensor/npy.ts';
import { elementCount } from '../../tensor/shape.ts';
import { gather } from '../../tensor/strided.ts';
import { operandOf } from '../../tensor/struct.ts';
import type { OutputCell } from '../../threads/cell-name.ts';
import type { GeneratedCase } from '../../threads/subject.ts';
import { outputsOf } from '../../verify/outputs.ts';
import type { Subject } from '../../verify/result.ts';
import type { Loaded } from './load.ts';

export interface Snapshot {
  subject: Subject;
  written: GeneratedCase;
  /** Null where the picture is of points, or of an input. */
  cell: OutputCell | null;
}

/** The first channel of the pixel at `x` and `y`, which go from 0 to 1. */
function cellAt({ problem, planned, frames }: Loaded, x: number, y: number): OutputCell | null {
  const { show, feed } = problem.kernel.play!;
  const operand = operandOf(show.name);
  const name = (feed.find(({ input }) => input === operand)?.output ?? operand) + show.name.slice(operand.length);
  const output = outputsOf(planned.plan).find((one) => one.name === name);
  if (!output || show.points) return null;
  const { width, height } = frames.playback.picture;
  const along = (share: number, count: number): number => Math.min(count - 1, Math.max(0, Math.floor(share * count)));
  const channels = elementCount(output.shape) / (width * height);
  return { output: name, index: (along(y, height) * width + along(x, width)) * channels };
}

export async function snapshotOf(
  loaded: Loaded,
  { frame, values }: { frame: number; values: Record<string, number> },
  x: number,
  y: number,
): Promise<Snapshot> {
  const { problem, planned, frames } = loaded;
  const inputs: Record<string, CaseInput> = {};
  const files = new Map<string, Uint8Array>();
  for (const { tensor } of planned.plan.buffers) {
    if (tensor?.start !== 'input') continue;
    const name = tensor.input!;
    const bytes = new Uint8Array(await download(frames.device, frames.input(name)), 0, elementBytes(tensor));
    for (const { input, dtype, layout } of memberViewsOf(tensor)) {
      const file = `frame ${frame} ${input}.npy`;
      const elements = decode(dtype, gather(dtype, layout, bytes));
      files.set(resolvePath(problem.kernel.span.file, file)!, writeNpy(dtype, [elements.length], elements));
      const members = { ...inputs[name]?.members, [input!.slice(name.length + 1)]: { file } };
      inputs[name] = tensor.structs ? { members } : { file };
    }
  }
  const { dims, params } = problem.case;
  const written = {
    name: `frame ${frame}`,
    dims: Object.fromEntries(dims),
    params: { ...Object.fromEntries(params), ...values },
    inputs,
    files,
  };
  return { subject: problem.subject(problem.variants[0]!), written, cell: cellAt(loaded, x, y) };
}
