// Plays the kernel on the page, once it has been verified and timed.
import { Animator } from '../../play/animator.ts';
import { Frames } from '../../play/frames.ts';
import { Surface } from '../../play/surface.ts';
import type { Playback } from '../../play/types.ts';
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
  const animator = new Animator({
    tick: () => new Promise(requestAnimationFrame),
    onFrame: () => void (status.textContent = `Frame ${animator.shown.frame}`),
    onError(thrown) {
      setPlaying(false);
      status.textContent = (thrown as Error).message;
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
