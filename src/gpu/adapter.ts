export interface AdapterDetails {
  /** One line for people. */
  name: string;
  vendor: string;
  architecture: string;
  device: string;
  description: string;
  /** It runs shaders on the CPU: a kernel that passes on it can still fail on a GPU, and its times say nothing of one. */
  software: boolean;
  /** Set where there is no adapter, and Assay's simulator stands in for one. It gives verdicts and no times. */
  simulator?: true;
  clock: 'timestamp' | 'wall';
  features: string[];
  limits: Record<string, number>;
}

/** WebGPU's limits are getters on a prototype, which only `for…in` lists. */
function limitsOf(supported: GPUSupportedLimits): Record<string, number> {
  const limits: Record<string, number> = {};
  for (const name in supported) {
    const value: unknown = supported[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') limits[name] = value;
  }
  return limits;
}

/** `offer` is the adapter, or a device that may have asked for less. */
export function describeAdapter(info: GPUAdapterInfo, offer: GPUAdapter | GPUDevice): AdapterDetails {
  const { vendor, architecture, device, description, isFallbackAdapter } = info;
  const said = [vendor, architecture, device, description].join(' ');
  const known = /swiftshader|llvmpipe|lavapipe|basic render/i.exec(said)?.[0];
  // Firefox tells none of these.
  const name =
    [vendor, device || architecture].join(' ').trim() || `Unnamed ${isFallbackAdapter ? 'software adapter' : 'GPU'}`;
  return {
    name: known?.replace(/swiftshader/i, 'SwiftShader') ?? name,
    vendor,
    architecture,
    device,
    description,
    software: isFallbackAdapter || known !== undefined,
    clock: offer.features.has('timestamp-query') ? 'timestamp' : 'wall',
    features: [...offer.features].sort(),
    limits: limitsOf(offer.limits),
  };
}
