import type { JSX } from 'react';

export function WebGpuHelp(): JSX.Element {
  return (
    <>
      <h2>WebGPU is off, so kernels cannot run here</h2>
      <p>You can still edit, read the lowered WGSL and the resolved records, and share. To turn WebGPU on:</p>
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

export function NoWebGpu(): JSX.Element {
  return (
    <div className="callout">
      <WebGpuHelp />
    </div>
  );
}
