// Plays the kernel on the page, once it has been verified and timed.
import { Animator } from '../../play/animator.ts';
import { Frames } from '../../play/frames.ts';
import { Surface } from '../../play/surface.ts';
import type { Playback } from '../../play/types.ts';
import { valuesFor } from '../../runtime/choose.ts';
import { compute } from '../../runtime/formula.ts';
import { createKernel } from '../../runtime/kernel.ts';
import type { Bits } from './data.ts';
import { rewrite } from './resources.ts';

function followPointer(canvas: HTMLCanvasElement, animator: Animator): void {
  const share = (offset: number, size: number): number => Math.min(1, Math.max(0, offset / size));
  for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const)
    canvas.addEventListener(type, ({ offsetX, offsetY, buttons, pointerId }) => {
      if (type === 'pointerdown') canvas.setPointerCapture(pointerId);
      const down = (buttons & 1) === 1;
      animator.pointer = { x: share(offsetX, canvas.clientWidth), y: share(offsetY, canvas.clientHeight), down };
    });
}

/** A value that the kernel cannot serve is named beside its slider, and the last one plays on. */
function followSlider(input: HTMLInputElement, animator: Animator, { program }: Playback): void {
  input.oninput = () => {
    const isBox = input.type === 'checkbox';
    const params = { ...animator.params, [input.name]: isBox ? Number(input.checked) : input.valueAsNumber };
    const values = valuesFor(program, params);
    const unmet = program.conditions.find(([holds]) => !compute(holds, values));
    input.nextElementSibling!.textContent = unmet
      ? `It needs ${unmet[1].replaceAll('`', '')}.`
      : isBox
        ? ''
        : input.value;
    if (unmet) return;
    animator.params = params;
    animator.redraw();
  };
}

/** `starts` has each input's bytes. A hidden tab gets no animation frames, and so plays none. */
export async function play(
  holder: HTMLElement,
  { device, software }: { device: GPUDevice; software: boolean },
  playback: Playback,
  starts: Map<string, Bits>,
): Promise<void> {
  const canvas = holder.querySelector('canvas')!;
  const status = holder.querySelector('span')!;
  const [toggle, step, reset] = holder.querySelectorAll('button');
  const frames = new Frames(device, await createKernel(device, [playback.program]), playback, software);
  let playing = false;
  let lost = false;
  const animator = new Animator({
    tick: () => new Promise(requestAnimationFrame),
    onFrame() {
      if (!lost) status.textContent = `Frame ${animator.shown.frame}`;
    },
    onError(thrown) {
      setPlaying(false);
      if (!lost) status.textContent = (thrown as Error).message;
    },
  });
  function setPlaying(wanted: boolean): void {
    animator.setPlaying((playing = wanted));
    toggle!.textContent = playing ? 'Pause' : 'Play';
  }
  const restart = (): Promise<void> =>
    animator.between(async () => {
      for (const name in playback.inputs) rewrite(device, frames.input(name), starts.get(name)!);
      animator.shown = { frame: 0, time: 0, values: animator.valuesAt(frames, 0, 0) };
      animator.redraw();
    });

  animator.frames = frames;
  animator.surface = new Surface(device, canvas.transferControlToOffscreen(), software);
  followPointer(canvas, animator);
  for (const input of holder.querySelectorAll('input')) followSlider(input, animator, playback);
  void device.lost.then(({ message }) => {
    lost = true;
    setPlaying(false);
    for (const control of holder.querySelectorAll<HTMLButtonElement>('button, input')) control.disabled = true;
    status.textContent = `The GPU device was lost (${message || 'no reason given'}). Reload the page to play again.`;
  });
  toggle!.onclick = () => setPlaying(!playing);
  step!.onclick = () => {
    setPlaying(false);
    animator.step();
  };
  reset!.onclick = restart;
  holder.hidden = false;
  await restart();
  setPlaying(!matchMedia('(prefers-reduced-motion: reduce)').matches);
}
