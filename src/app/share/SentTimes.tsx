// The sender's times are text beside the visitor's results. Nothing here reaches a `Result`, so none gets into a bar or a speed-up.
import type { JSX } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Project } from '../../base/project.ts';
import type { KernelOutline } from '../../engine/queries/overview.ts';
import type { SentTime } from '../../share/extras.ts';
import { formatSpread, formatTime } from '../../verify/format.ts';
import { keyOf } from '../../verify/result.ts';
import { CLOCKS, configText } from '../results/words.ts';
import { useSession } from '../session/store.ts';
import { selectionOf } from '../worker/outline.ts';

// Which of the sender's times still speak of the text on screen.

/**
 * A time stands while the only files that differ from the link's are those that its variant's rivals have to
 * themselves. Any other could change the variant, a kernel that it calls, or the case.
 */
export function validTimes(times: SentTime[], kernels: KernelOutline[], then: Project, now: Project): SentTime[] {
  const changed = [...then.keys()].filter((path) => then.get(path) !== now.get(path));
  const isTouched = ({ files }: { files: string[] }): boolean => files.some((path) => changed.includes(path));
  const owners = changed.length > 0 ? kernels.filter(({ variants }) => variants.some(isTouched)) : [];
  const variantFiles = new Set(owners.flatMap(({ variants }) => variants.flatMap(({ files }) => files)));
  if (owners.length > 1 || changed.some((path) => !variantFiles.has(path))) return [];
  return times.filter((time) => {
    const kernel = kernels.find(({ name }) => name === time.kernel);
    const variant = kernel?.variants.find(({ name }) => name === time.variant);
    return variant && !isTouched(variant) && owners.every((owner) => owner === kernel);
  });
}

/** Those that stand, of the chosen kernel, case and key, by `keyOf`. */
export function useSentTimes(): Map<string, SentTime> {
  const { project: then, timings } = useSession(({ link }) => link);
  const outline = useSession(({ outline }) => outline);
  const choice = useSession(({ choice }) => choice);
  const kernels = outline?.kernels ?? [];
  const valid = useSession(
    useShallow(({ project }) => (then && timings ? validTimes(timings.times, kernels, then, project) : [])),
  );
  const { kernel, case: name, dtypes } = selectionOf(kernels, choice);
  const chosen = valid.filter(
    (time) =>
      time.kernel === kernel && time.case === (name ?? time.case) && `${time.dtypes}` === `${dtypes ?? time.dtypes}`,
  );
  return new Map(chosen.map((time) => [keyOf(time), time]));
}

/** In the columns of a result, under its own time. */
export function SentRow({ time: { config, timing } }: { time: SentTime }): JSX.Element {
  const adapter = useSession(({ link }) => link.timings?.adapter);
  return (
    <p className="sent" data-sent>
      <span className="sent-name">Sender’s time, unverified {config.length > 0 && `(${configText(config)})`}</span>
      <span className="figure">{formatTime(timing.medianNs)}</span>
      <span className="figure spread">{formatSpread(timing)}</span>
      <span className="sent-adapter clipped">
        on <bdi>{adapter}</bdi>
      </span>
    </p>
  );
}

export function SentNote({ times }: { times: SentTime[] }): JSX.Element | null {
  const timings = useSession(({ link }) => link.timings);
  if (!timings || !times[0]) return null;
  return (
    <p className="sent-note footnote">
      <b>The sender’s times are only their word:</b> from “<bdi className="mono">{timings.adapter}</bdi>”
      {timings.software && ', a software adapter'}, by {CLOCKS[times[0].timing.clock]}
      {timings.brief && ', sampled briefly'}. No bar or speed-up uses them.
    </p>
  );
}
