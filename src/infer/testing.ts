import { draftProject } from './draft.ts';

/** Of a pasted text, with the files that it includes. */
export const draft = (wgsl, { files = {}, defines = {} } = {}) =>
  draftProject(new Map([['', wgsl], ...Object.entries(files)]), { file: '', defines });

export const read = (at, name, type = 'array<f32>') => `@group(0) @binding(${at}) var<storage, read> ${name}: ${type};`;
export const write = (at, name, type = 'array<f32>') =>
  `@group(0) @binding(${at}) var<storage, read_write> ${name}: ${type};`;
export const uniform = (name, type) => `@group(1) @binding(0) var<uniform> ${name}: ${type};`;
export const entry = (size, name = 'main') => `@compute @workgroup_size(${size})
fn ${name}(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_id) lid: vec3u, @builtin(workgroup_id) wid: vec3u)`;
