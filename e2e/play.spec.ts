import { pathToFileURL } from 'node:url';
import type { Locator } from '@playwright/test';
import { decode } from 'fast-png';
import { example, expect, linkTo, test } from './app.ts';
import { axeViolations, expectAccessible } from './frame.ts';

/** Each frame adds `gain` to all of `field`, or takes it away while the pointer is down. A grey level is a value. */
const FILES = {
  'contract.fkc.md': `# Brighten

\`\`\`fkc
kernel: brighten
accept:
  inputs:
    - { name: field, dtypes: [U32], shape: [4, 8], range: [0, 256] }
  op_params:
    fields:
      gain: { kind: u32, range: [0, 51] }
      down: { kind: bool }
return:
  outputs:
    - { name: next, shape_rule: same_as(field) }
where: [gain <= 40]
reference: plain
play: { feed: { next: field }, bind: { down: pointer_down } }
cases:
  - { name: dark, params: { gain: 10, down: false }, inputs: { field: { constant: 0 } } }
variants:
  - { variant: plain, entry_point: plain.wgsl }
  - { variant: looped, entry_point: looped.wgsl }
\`\`\`
`,
  'plain.wgsl': `@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) {
  next[i] = select(field[i] + gain, 0, down) % 256;
}
`,
  'looped.wgsl': `@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) {
  var sum = field[i];
  for (var k = 0u; k < gain; k++) { sum++; }
  next[i] = select(sum, 0, down) % 256;
}
`,
};

async function expectLevel(picture: Locator, level: number): Promise<void> {
  const middle = async () => {
    const { data, width, height, channels } = decode(await picture.screenshot());
    return data[channels * ((height >> 1) * width + (width >> 1))];
  };
  await expect.poll(middle).toBe(level);
}

test('a kernel steps, takes sliders and edits, is debugged on its frame, and plays once exported', async ({
  app,
  page,
}, info) => {
  const player = page.getByRole('region', { name: 'Player' });
  const picture = player.getByRole('img', { name: /^The frames of/ });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(FILES);
  await app.expectPhase('done');
  await expectLevel(picture, 10);
  await app.button('Step').click();
  await expect(player).toHaveAttribute('data-frame', '1');
  await expectLevel(picture, 20);
  await expectAccessible(page, '.results');

  // Each of these runs the frame on show again, from its input of 10.
  await page.getByRole('slider', { name: 'gain' }).fill('30');
  await expectLevel(picture, 40);
  await app.replace('+ gain', '+ 2 * gain');
  await expectLevel(picture, 70);
  await app.append('mistake');
  await expect(player).toContainText('This is the last kernel that could play.');
  await app.button('Step').click();
  await expectLevel(picture, 130);
  await app.replace('mistake', '');
  await app.replace('2 * gain', 'gain');
  await app.choose('looped');
  await expect(picture).toHaveAccessibleName('The frames of looped');
  await expectLevel(picture, 100);

  const { width, height } = await picture.boundingBox();
  await picture.click({ position: { x: (5.5 / 8) * width, y: (2.5 / 4) * height } });
  await expect(page.locator('.debug-generated')).toContainText('frame 2');
  await expect(page.locator('.debug-trail')).toContainText(/next\[2, 5\].*100/);
  await app.show('Results');
  await expectLevel(picture, 100);
  await app.button('Reset').click();
  await expectLevel(picture, 30);

  await app.button('Play').click();
  await expect(player).toContainText(/looped [\d.]+ [nµm]?s/);
  await picture.hover();
  await page.mouse.down();
  await expectLevel(picture, 0);
  await page.mouse.up();

  await app.button('Export').click();
  const [download] = await Promise.all([page.waitForEvent('download'), app.button(/^Download .*\.html$/).click()]);
  await download.saveAs(info.outputPath('page.html'));
  await page.goto(pathToFileURL(info.outputPath('page.html')).href);
  await expectLevel(page.locator('canvas'), 30);
  await app.button('Step').click();
  await expectLevel(page.locator('canvas'), 60);
  await page.getByRole('slider', { name: 'gain' }).fill('5');
  await expectLevel(page.locator('canvas'), 35);
  await page.getByRole('slider', { name: 'gain' }).fill('50');
  await expect(page.locator('#player')).toContainText(/It needs.*gain <= 40/);
  expect(await axeViolations(page)).toEqual([]);
  await app.button('Play').click();
  await expect(page.locator('#player')).toContainText(/Frame \d\d/);
});

test('an embed plays by itself on a phone, and stops in a hidden tab', async ({ app, page }) => {
  const player = page.getByRole('region', { name: 'Player' });
  const frame = async () => Number(await player.getAttribute('data-frame'));
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(linkTo(example('pixel-sort')).replace('#', '?embed#'));
  await expect.poll(frame).toBeGreaterThan(5);
  await app.expectVerdict('blocks', 'pass');
  await app.expectPhase('done');
  await app.setHidden(true);
  await expect(async () => {
    const before = await frame();
    await page.waitForTimeout(700);
    expect(await frame()).toBe(before);
  }).toPass({ timeout: 20_000 });
  const hidden = await frame();
  await app.setHidden(false);
  await expect.poll(frame).toBeGreaterThan(hidden);
});

test('a link plays on a phone, pauses, and waits for Reset once its device is lost', async ({ app, page }) => {
  const player = page.getByRole('region', { name: 'Player' });
  const frame = async () => Number(await player.getAttribute('data-frame'));
  await page.setViewportSize({ width: 375, height: 700 });
  await app.open(FILES);
  await expect(player.getByRole('img', { name: /^The frames of/ })).toBeInViewport({ ratio: 0.99 });
  await expect.poll(frame).toBeGreaterThan(5);

  // Only the player asks a render pipeline for its layout, and its next call is on its own device.
  for (const worker of page.workers())
    await worker.evaluate(`if (self.GPUDevice) {
      const { createBindGroup } = GPUDevice.prototype;
      GPURenderPipeline.prototype.getBindGroupLayout = new Proxy(GPURenderPipeline.prototype.getBindGroupLayout, {
        apply(original, pipeline, args) {
          GPURenderPipeline.prototype.getBindGroupLayout = original;
          GPUDevice.prototype.createBindGroup = function (descriptor) {
            GPUDevice.prototype.createBindGroup = createBindGroup;
            this.destroy();
            return this.createBindGroup(descriptor);
          };
          return original.apply(pipeline, args);
        },
      });
    }`);
  await expect(player).toContainText(/Reset starts it afresh.*The GPU device was lost/);
  await expect(app.button('Play')).toBeDisabled();
  await app.button('Reset').click();
  await expect(player).not.toContainText('lost');
  await app.button('Pause').click();
  await app.button('Reset').click();
  await expectLevel(player.getByRole('img', { name: /^The frames of/ }), 10);
});

test('playing gives way to timing, outlasts an endless loop, and has a mistake in `show` marked', async ({
  app,
  page,
}) => {
  const player = page.getByRole('region', { name: 'Player' });
  await app.open(FILES);
  await app.expectPhase('done');
  await expect(player).toHaveAttribute('data-frame', /[1-9]/);
  // The wait may be shorter than a poll.
  await player.evaluate((node) => {
    const note = () => node.textContent.includes('Waits for the timing') && (node.dataset.waited = '');
    new MutationObserver(note).observe(node, { subtree: true, characterData: true, childList: true });
  });
  await app.button('Run').click();
  await expect(player).toHaveAttribute('data-waited');

  await app.replace('% 256;', '% 256; while (field[i] < 256) { next[i]++; }');
  await expect(player).toContainText('last kernel that could play');
  await expect(app.result('plain')).toContainText('loop-limit');

  await app.tab('contract.fkc.md').click();
  await app.replace('{ feed:', '{ show: next.pos, feed:');
  await expect(page.locator('.problems')).toContainText('next.pos is not an array of numbers');
  await expect(page.locator('.squiggly-error').first()).toBeAttached();
});
