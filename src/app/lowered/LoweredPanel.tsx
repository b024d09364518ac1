import { Check, Copy } from 'lucide-react';
import { useMemo, useState, type JSX } from 'react';
import { isError } from '../../base/diagnostic.ts';
import { chosenKernel, selectionOf } from '../core/outline.ts';
import type { Core } from '../core/worker.ts';
import { Listing } from '../editor/Listing.tsx';
import { notify } from '../notices/store.ts';
import { ProblemList } from '../problems/ProblemList.tsx';
import { useRun } from '../runs/store.ts';
import { useCore, type Answer, type Question } from '../runs/useCore.ts';
import { copy } from '../ui/copy.ts';
import { Picker } from '../ui/Picker.tsx';
import { useWorkspace } from '../workspace/store.ts';

function CopyButton({ wgsl, disabled }: { wgsl: string; disabled: boolean }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  async function copyText(): Promise<void> {
    if (await copy(wgsl)) setCopied(wgsl);
    else notify({ topic: 'copy text', tone: 'error', text: 'The clipboard refused. Select the text and copy it.' });
  }
  return (
    <button className="button end" disabled={disabled} onClick={() => void copyText()}>
      {copied === wgsl ? <Check /> : <Copy />}
      {copied === wgsl ? 'Copied' : 'Copy'}
    </button>
  );
}

type Lowered = ReturnType<Core['lower']>;

/** Lowers for one case and key, even where all are chosen. */
function useLowered(variant: string | undefined): Answer<Lowered> | null {
  const project = useWorkspace(({ project }) => project);
  const kernels = useRun(({ outline }) => outline?.kernels);
  const choice = useRun(({ choice }) => choice);
  const ask = useMemo((): Question<Lowered> | null => {
    if (!kernels || variant === undefined) return null;
    const one = { kernel: choice.kernel, case: choice.case ?? undefined, dtypes: choice.dtypes ?? undefined };
    return (core) => core.lower({ ...selectionOf(kernels, one), variant });
  }, [kernels, choice, variant]);
  return useCore(ask, project);
}

/** The standard WGSL of one variant. It follows the file in the editor until a variant is picked. */
export default function LoweredPanel(): JSX.Element {
  const file = useWorkspace(({ file }) => file);
  const kernel = useRun(({ outline, choice }) => chosenKernel(outline?.kernels ?? [], choice));
  const [picked, setPicked] = useState<{ name: string; file: string | null }>();
  const [step, setStep] = useState(0);

  const variants = kernel?.variants ?? [];
  const variant =
    variants.find(({ name }) => picked?.file === file && name === picked.name) ??
    variants.find(({ files }) => files.includes(file ?? '')) ??
    variants[0];
  const lowered = useLowered(variant?.name);

  if (!variant) return <p className="empty">There is no kernel to lower.</p>;
  const modules = lowered?.value.modules ?? [];
  const module = modules[step] ?? modules[0];
  const errors = lowered?.value.diagnostics.filter(isError) ?? [];
  return (
    <>
      <div className="toolbar">
        <Picker
          label="Variant"
          options={variants.map(({ name }) => ({ text: name, value: name }))}
          picked={variants.indexOf(variant)}
          onPick={(name) => setPicked({ name, file })}
        />
        {module && modules.length > 1 && (
          <Picker
            label="Step"
            options={modules.map((_, value) => ({ text: String(value + 1), value }))}
            picked={modules.indexOf(module)}
            onPick={setStep}
          />
        )}
        {lowered && module && (
          <>
            <span className="muted">
              {lowered.stale ? 'Out of date' : `Standard WGSL for case ${module.case}, ${module.dtypes[0]}`}
            </span>
            <CopyButton wgsl={module.wgsl} disabled={lowered.stale} />
          </>
        )}
      </div>
      {module && <Listing label="Lowered WGSL" wgsl={module.wgsl} />}
      {lowered && !module && (
        <div className="scroll padded">
          <p>
            {errors.length > 0 ? 'This variant cannot be lowered.' : 'This variant has no WGSL to run on this case.'}
          </p>
          <ProblemList problems={errors} />
        </div>
      )}
    </>
  );
}
