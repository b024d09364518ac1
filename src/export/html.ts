// One HTML file that runs, verifies and times a Program. Its only script is the same in every export.
import { hexToBytes } from '@noble/hashes/utils.js';
import { fromUint8Array } from 'js-base64';
import { digest } from '../base/digest.ts';
import { scaleOf } from '../inputs/scale.ts';
import type { Slider } from '../inputs/sliders.ts';
import type { Playback } from '../play/types.ts';
import type { Contents } from './embedded/page.ts';
import { PAGE_SCRIPT } from './embedded/texts.ts';
import { htmlJson, htmlText } from './text.ts';
import type { Fact } from './types.ts';

const STYLE = `
:root { color-scheme: light dark; background: light-dark(#fff, #14181d); color: light-dark(#1b2129, #dde3ea); }
:root { font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.3rem; }
h2 { margin-top: 2rem; font-size: 1rem; }
dl { display: grid; grid-template-columns: 7rem minmax(0, 1fr); gap: 0.2rem 1rem; }
dt { color: light-dark(#56616e, #9fabb8); }
dd { margin: 0; }
pre { font-size: 0.85rem; white-space: pre-wrap; }
#player canvas { display: block; width: 100%; max-width: calc(60vh * var(--aspect)); margin: 1rem 0 0.5rem; touch-action: none; }
#player label { display: grid; grid-template-columns: 7rem minmax(0, 18rem) auto; gap: 1rem; margin-top: 0.4rem; }
#player [type='checkbox'] { justify-self: start; }
summary { cursor: pointer; }
[role='status'] { padding: 0.7rem 1rem; border-left: 4px solid var(--tone, gray); background: #8881; }
#verdict { color: var(--tone); font-size: 1.3rem; }
#why { margin: 0; white-space: pre-line; }
#time { font-weight: 600; }
[data-verdict='pass'] { --tone: light-dark(#14703c, #6fd396); }
[data-verdict='unverified'] { --tone: light-dark(#875200, #ecbb62); }
[data-verdict='fail'], [data-verdict='error'] { --tone: light-dark(#b8231c, #ff968c); }
`;

export interface PagePlayer {
  playback: Playback;
  sliders: Slider[];
}

function sliderText(slider: Slider): string {
  const { kind, value } = slider;
  const name = htmlText(slider.name);
  const { min, max, step } = scaleOf(slider);
  const input =
    kind === 'bool'
      ? `type="checkbox"${value ? ' checked' : ''}`
      : `type="range" min="${min}" max="${max}" step="${step}" value="${value}"`;
  const shown = kind === 'bool' ? '' : value;
  // A browser would otherwise restore its position at a reload, and not the value that plays.
  return `<label>${name} <input name="${name}" aria-label="${name}" autocomplete="off" ${input}> <output>${shown}</output></label>\n`;
}

function playerText({ playback, sliders }: PagePlayer): string {
  const { width, height } = playback.picture;
  return `<div id="player" style="--aspect: ${width / height}" hidden>
<canvas width="${width}" height="${height}" role="img" aria-label="The kernel's frames"></canvas>
<button>Play</button> <button>Step</button> <button>Reset</button> <span></span>
${sliders.map(sliderText).join('')}</div>
`;
}

/** `blocks` are in base 64. */
export function pageText(contents: Contents, blocks: string[], facts: Fact[], player?: PagePlayer): string {
  const hash = fromUint8Array(hexToBytes(digest(PAGE_SCRIPT)));
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  const title = htmlText(contents.program.label);
  const live = ['Time', 'Samples', 'Clock', 'Adapter'].map(
    (name) => `<dt>${name}</dt><dd id="${name.toLowerCase()}">–</dd>`,
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<div role="status"><b id="verdict">Not run yet</b><p id="why">This page needs JavaScript and WebGPU.</p></div>
${player ? playerText(player) : ''}<h2>On this machine</h2>
<dl>
${live.join('\n')}
</dl>
<h2>As exported from Assay</h2>
<dl>
${facts.map(([name, value]) => `<dt>${htmlText(name)}</dt><dd>${htmlText(value)}</dd>`).join('\n')}
</dl>
<details><summary>WGSL</summary><pre id="wgsl"></pre></details>
</main>
<script type="application/json" id="contents">${htmlJson({ ...contents, playback: player?.playback })}</script>
${blocks.map((block) => `<script type="text/plain" class="block">${block}</script>`).join('\n')}
<script type="module">${PAGE_SCRIPT}</script>
</body>
</html>
`;
}
