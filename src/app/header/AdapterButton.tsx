import { ChevronDown, Cpu, Gauge, TriangleAlert } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { JSX } from 'react';
import { formatNumber } from '../../base/count.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import { openBench } from '../bench/open.ts';
import { WebGpuSteps } from '../results/NoWebGpu.tsx';
import { CLOCKS, SIMULATED, SOFTWARE } from '../results/words.ts';
import { usePage } from '../session/page.ts';
import { Facts } from '../ui/text.tsx';

/** The features that decide whether a compute kernel can run. */
const NOTABLE = ['shader-f16', 'subgroups'];

/** On a machine with two GPUs, times may be those of the slower one. */
function WhichGpu({ vendor }: { vendor: string }): JSX.Element | null {
  if (vendor === '') return <p>This browser does not tell a page which GPU it uses.</p>;
  if (!/Windows.*Chrome\//.test(navigator.userAgent)) return null;
  return (
    <p>
      On Windows, a page cannot ask this browser for the faster of two GPUs. To use it, enable{' '}
      <code>chrome://flags/#force-high-performance-gpu</code>.
    </p>
  );
}

function Details({ adapter }: { adapter: AdapterDetails }): JSX.Element {
  const { name, vendor, architecture, device, description, software, clock, features, limits } = adapter;
  const facts = {
    vendor,
    architecture,
    device,
    description,
    clock: CLOCKS[clock],
    ...Object.fromEntries(NOTABLE.map((feature) => [feature, features.includes(feature) ? 'yes' : 'no'])),
  };
  return (
    <>
      <h2>{name}</h2>
      {software ? <p>{SOFTWARE}</p> : <WhichGpu vendor={vendor} />}
      <Facts facts={Object.entries(facts).filter(([, value]) => value !== '')} />
      <Popover.Close className="button" aria-haspopup="dialog" onClick={openBench}>
        <Gauge />
        Benchmark this device…
      </Popover.Close>
      <details className="more">
        <summary>Features</summary>
        <p>{features.join(', ')}</p>
      </details>
      <details className="more">
        <summary>Limits</summary>
        <Facts facts={Object.entries(limits).map(([limit, value]) => [limit, formatNumber(value)])} />
      </details>
    </>
  );
}

function Simulator(): JSX.Element {
  return (
    <>
      <h2>This browser has no WebGPU</h2>
      <p>{SIMULATED}</p>
      <WebGpuSteps />
    </>
  );
}

function labelOf({ simulator, software }: AdapterDetails): string {
  if (simulator) return 'Simulator';
  return software ? 'Software adapter' : 'GPU';
}

export function AdapterButton(): JSX.Element | null {
  const adapter = usePage(({ adapter }) => adapter);
  if (adapter === undefined) return null;
  return (
    <Popover.Root>
      <Popover.Trigger className="button quiet adapter" title={`Kernels run on ${adapter.name}`}>
        {adapter.simulator ? <TriangleAlert /> : <Cpu />}
        <span className="clipped wide-only">{labelOf(adapter)}</span>
        <ChevronDown />
      </Popover.Trigger>
      <Popover.Content className="popup sheet" aria-label="Adapter" align="end" sideOffset={4} collisionPadding={8}>
        {adapter.simulator ? <Simulator /> : <Details adapter={adapter} />}
      </Popover.Content>
    </Popover.Root>
  );
}
