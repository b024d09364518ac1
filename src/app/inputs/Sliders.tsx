import './sliders.css';
import { SlidersHorizontal } from 'lucide-react';
import { useEffect, useState, type JSX } from 'react';
import type { Slider, Turning } from '../../inputs/sliders.ts';
import { update, useSession } from '../session/store.ts';
import { useJob } from '../session/useJob.ts';
import { useIsRoomy } from '../ui/room.ts';
import { Message } from '../ui/text.tsx';
import { useKept } from '../ui/useKept.ts';
import { glanceAt } from '../workspace/glance.ts';
import { SliderRow } from './SliderRow.tsx';

/** Those of a kernel that plays, which act on its frames at once. */
interface Played {
  sliders: Slider[];
  held: Record<string, number>;
  turn(turning: Turning): void;
}

const valueOf = (held: Record<string, number>, { name, value }: Slider): number =>
  Object.hasOwn(held, name) ? held[name]! : value;

function useSliders(): Slider[] {
  const choice = useSession(({ choice }) => choice);
  const moving = useSession(({ sliders }) => sliders.moving);
  const { data, stale } = useJob(moving ? null : { query: 'sliders', args: [choice] });
  useEffect(() => {
    if (!stale) update('sliders', { held: {} });
  }, [stale]);
  return useKept(data?.ok ? data.value : undefined) ?? [];
}

/** The chosen case's dims and params, for the bar. They start folded where the room or the attention is for other things. */
export default function Sliders({ played }: { played?: Played }): JSX.Element {
  const kernel = useSession(({ choice }) => choice.kernel);
  const { held, note } = useSession(({ sliders }) => sliders);
  const isLesson = useSession(({ project }) => glanceAt(project).lesson !== undefined);
  const roomy = useIsRoomy();
  const [asked, setOpen] = useState<boolean>();
  const open = asked ?? (roomy && !played && !isLesson);
  const others = useSliders().filter(({ name }) => !played?.sliders.some((one) => one.name === name));
  useEffect(() => () => update('sliders', { note: '' }), []);
  const rows = [
    ...(played?.sliders ?? []).map((slider) => ({
      ...slider,
      value: valueOf(played!.held, slider),
      onTurn: played!.turn,
    })),
    ...(open ? others : []).map((slider) => ({ ...slider, value: valueOf(held, slider) })),
  ];
  return (
    <>
      {others.length > 0 && (
        <button
          className="button quiet icon sliders-toggle"
          aria-label="Sliders"
          title={played ? 'Sliders for the other dims and params' : 'Sliders for the dims and params'}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <SlidersHorizontal />
        </button>
      )}
      <section className="sliders" aria-label="Dims and params" data-count={rows.length}>
        <ul>
          {rows.map((row) => (
            <SliderRow key={`${kernel} ${row.name} ${row.kind}`} {...row} />
          ))}
        </ul>
        <p className="footnote" aria-live="polite">
          {note && <Message text={note} />}
        </p>
      </section>
    </>
  );
}
