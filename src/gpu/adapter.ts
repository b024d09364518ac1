export interface AdapterDetails {
  /** One line for people. */
  name: string;
  vendor: string;
  architecture: string;
  device: string;
  description: string;
  /** It runs shaders on the CPU: a kernel that passes on it can still fail on a GPU, and its times say nothing of one. */
  software: boolean;
  clock: 'timestamp' | 'wall';
  features: string[];
  limits: Record<string, number>;
}

/** WebGPU's limits are getters on a prototype, which only `for…in` lists. */
function limitsOf(adapter: GPUAdapter): Record<string, number> {
  const limits: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value: unknown = adapter.limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') limits[name] = value;
  }
  return limits;
}

export function describeAdapter(adapter: GPUAdapter): AdapterDetails {
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  const said = [vendor, architecture, device, description].join(' ');
  const known = /swiftshader|llvmpipe|lavapipe|basic render/i.exec(said)?.[0];
  return {
    name: known?.replace(/swiftshader/i, 'SwiftShader') ?? ([vendor, device || architecture].join(' ').trim() || 'GPU'),
    vendor,
    architecture,
    device,
    description,
    software: isFallbackAdapter || known !== undefined,
    clock: adapter.features.has('timestamp-query') ? 'timestamp' : 'wall',
    features: [...adapter.features].sort(),
    limits: limitsOf(adapter),
  };
}
