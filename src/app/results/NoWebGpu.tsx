import type { JSX } from 'react';

export function WebGpuSteps(): JSX.Element {
  return (
    <>
      <p>To turn WebGPU on:</p>
      <ul className="steps">
        {!isSecureContext && (
          <li>
            <b>Open this page over https, or on localhost.</b> Browsers hide WebGPU from other pages.
          </li>
        )}
        <li>
          <b>Chrome, Edge:</b> turn on graphics acceleration in Settings. On Linux, or with no GPU, enable{' '}
          <code>chrome://flags/#enable-unsafe-webgpu</code>.
        </li>
        <li>
          <b>Firefox:</b> update it, or set <code>dom.webgpu.enabled</code> in <code>about:config</code>.
        </li>
        <li>
          <b>Safari:</b> update to version 26 or later.
        </li>
      </ul>
      <p>Then restart the browser.</p>
    </>
  );
}

export function NoTuning(): JSX.Element {
  return (
    <div className="callout">
      <h2>Tuning needs a GPU</h2>
      <p>
        Tuning compares times. This browser has no WebGPU, and the simulator that runs kernels in its place times
        nothing.
      </p>
      <WebGpuSteps />
    </div>
  );
}
