import { Check, Copy, Diff, X } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useState, type JSX } from 'react';
import { counted } from '../../base/count.ts';
import type { LoweredStep } from '../../engine/queries/inspect.ts';
import { linesFrom } from '../../engine/queries/origins.ts';
import { link } from '../editor/link.ts';
import { Choices, VariantPicker } from '../results/Choices.tsx';
import { notify } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import { variantsOf } from '../session/variant.ts';
import { Picker } from '../ui/Picker.tsx';
import { copy } from '../ui/save.ts';
import type { Text } from './linked.ts';
import { Difference, Listing } from './Listing.tsx';
import './lowered.css';
import { useShown, type Shown, type Side } from './side.ts';
import { NotLowered, SidePickers } from './SidePickers.tsx';

function CopyButton({ wgsl, disabled }: { wgsl: string; disabled: boolean }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  async function copyText(): Promise<void> {
    if (await copy(wgsl)) setCopied(wgsl);
    else notify({ key: 'copy text', tone: 'error', text: 'The clipboard refused. Select the text and copy it.' });
  }
  return (
    <button
      className="button icon"
      title={copied === wgsl ? 'Copied' : 'Copy'}
      disabled={disabled}
      onClick={() => void copyText()}
    >
      {copied === wgsl ? <Check /> : <Copy />}
    </button>
  );
}

/** Says in words what is lit, and has the editor light the source line if anything came of it. */
function Trace({ texts }: { texts: Text[] }): JSX.Element {
  const source = useSession(({ lines: { cursor, pointer } }) => pointer ?? cursor);
  const counts = texts.map(({ origins }) => (origins ? linesFrom(origins, source).length : 0));
  const lit = counts.some(Boolean) ? source : null;
  useEffect(() => {
    link('lit', lit);
    return () => link('lit', null);
  }, [lit]);

  let words = 'Point at a line, here or in the editor, to see both light up. A click or Enter goes to the source.';
  if (texts.some(({ origins }) => !origins)) words = 'Out of date';
  else if (lit)
    words = `${lit.file}:${lit.line} gives ${counts.map((n) => counted(n, 'line')).join(' before and ')}${texts[1] ? ' after' : ''}`;
  else if (texts[0]!.wgsl === texts[1]?.wgsl) words = 'The two are the same.';
  return <p className="trace clipped muted">{words}</p>;
}

function useStep({ lowering }: Shown, side: Side | null): { step: number; text: Text | undefined } {
  const steps = lowering?.value.steps ?? [];
  const step = steps[side?.step ?? 0] ?? steps[0];
  const stale = lowering?.stale;
  const text = useMemo(() => step && { wgsl: step.wgsl, origins: stale ? null : step.origins }, [step, stale]);
  return { step: steps.indexOf(step!), text };
}

/** Goes to a step that the cursor's line is in, or failing that its file, unless the step on show is one. */
function useStepOfCursor(steps: LoweredStep[], step: number): void {
  const cursor = useSession(({ lines }) => lines.cursor);
  const follow = useEffectEvent(() => {
    const { main, other } = useSession.getState().sides;
    const ofFile = steps.filter(({ origins }) => origins.sources.some(({ file }) => file === cursor?.file));
    const ofLine = ofFile.filter(({ origins }) => linesFrom(origins, cursor).length > 0);
    const best = ofLine.length > 0 ? ofLine : ofFile;
    if (!other && best[0] && !best.includes(steps[step]!))
      update('sides', { main: { ...main, step: steps.indexOf(best[0]) } });
  });
  const labels = steps.map(({ label }) => label).join();
  useEffect(() => follow(), [cursor, labels]);
}

/** The standard WGSL of one variant, or how it differs from another's. */
export default function LoweredPanel(): JSX.Element {
  const { main, other } = useSession(({ sides }) => sides);
  const variants = useSession(variantsOf);
  const shown = useShown(main);
  const compared = useShown(other);
  const { step, text } = useStep(shown, main);
  const second = useStep(compared, other);
  const { variant, lowering, set } = shown;
  useStepOfCursor(lowering?.value.steps ?? [], step);
  if (!variant) return <p className="empty">There is no kernel to lower.</p>;

  /** The nearest thing that differs: another tune value, else the next variant. */
  function neighbour(): Side {
    const { name, tune } = variant!;
    const axis = tune.find(({ values }) => values.length > 1);
    if (!axis) return { variant: variants[(variants.indexOf(variant!) + 1) % variants.length]!.name };
    const at = axis.values.indexOf(lowering?.value.steps[0]?.config[axis.name] ?? NaN);
    return { variant: name, step, set: { ...set, [axis.name]: axis.values[(at + 1) % axis.values.length]! } };
  }

  const failed = [shown, compared].find(({ lowering }) => lowering?.value.steps.length === 0);
  return (
    <>
      <Choices>
        {other && <b className="sign bad">−</b>}
        <VariantPicker />
        <SidePickers shown={shown} step={step} onPick={(main) => update('sides', { main })} />
        <span className="end buttons">
          {!other && (
            <button className="button" onClick={() => update('sides', { other: neighbour() })}>
              <Diff />
              Compare
            </button>
          )}
          {text && <CopyButton wgsl={text.wgsl} disabled={!text.origins} />}
        </span>
      </Choices>
      {other && (
        <div className="toolbar" role="group" aria-label="Compared with">
          <b className="sign good">+</b>
          <Picker
            label="Variant"
            options={variants}
            picked={compared.variant!}
            text={({ name }) => name}
            onPick={({ name }) => update('sides', { other: { variant: name } })}
          />
          <SidePickers
            shown={compared}
            step={second.step}
            onPick={(side) => update('sides', { other: { ...other, ...side } })}
          />
          <button className="button end" onClick={() => update('sides', { other: null })}>
            <X />
            Stop comparing
          </button>
        </div>
      )}
      {failed && <NotLowered variant={failed.variant!.name} lowering={failed.lowering!.value} />}
      {!failed && text && (
        <>
          {second.text ? <Difference before={text} after={second.text} /> : <Listing {...text} />}
          <Trace texts={second.text ? [text, second.text] : [text]} />
        </>
      )}
    </>
  );
}
