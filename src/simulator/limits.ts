// The limits that the simulator has, which are those of a desktop GPU.

export const LIMITS = {
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
  maxComputeWorkgroupSizeY: 1024,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupStorageSize: 65_536,
  maxComputeWorkgroupsPerDimension: 65_535,
  maxStorageBuffersPerShaderStage: 64,
  maxUniformBuffersPerShaderStage: 12,
  maxSampledTexturesPerShaderStage: 64,
  maxStorageTexturesPerShaderStage: 64,
  maxSamplersPerShaderStage: 16,
};

/** No thread that does anything takes fewer operations. */
export const LEAST_THREAD_WORK = 8;
