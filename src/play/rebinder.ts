// A frame's values mostly change only its uniforms, so its other resources serve again. An exported page ships this.
import { Binder, type Resource } from '../runtime/binder.ts';
import type { Pipeline } from '../runtime/encode.ts';
import type { ProgramTexture } from '../runtime/textures.ts';

interface Made {
  /** All that it was made from. */
  from: unknown[];
  resource: unknown;
  owner: Binder;
}

type ValueMap = Map<string, number>;

/** After `rewind`, it answers each request as it did the one in that place before, if the two are alike. */
export class Rebinder extends Binder {
  private readonly made: Made[] = [];
  private next = 0;

  /** The last binding must have been submitted, and is of no more use. */
  rewind(): this {
    this.next = 0;
    return this;
  }

  override create(size: number, usage: number): GPUBuffer {
    return this.reuse([size, usage], (owner) => owner.create(size, usage));
  }

  // `fixedInPlay` holds every value that a texture's size depends on.
  override createView(wanted: ProgramTexture, values: ValueMap): GPUTextureView {
    return this.reuse([wanted], (owner) => owner.createView(wanted, values));
  }

  override viewOf(name: string, given: unknown, wanted: ProgramTexture, values: ValueMap): GPUTextureView {
    return this.reuse([given, wanted], (owner) => owner.viewOf(name, given, wanted, values));
  }

  override groupsFor(pipeline: Pipeline, bound: Resource[]): GPUBindGroup[] {
    const parts = bound.flatMap((one): unknown[] => ('buffer' in one ? [one.buffer, one.offset, one.size] : [one]));
    return this.reuse([pipeline, ...parts], (owner) => owner.groupsFor(pipeline, bound));
  }

  override destroy(): void {
    for (const { owner } of this.made.splice(0)) owner.destroy();
  }

  private reuse<T>(from: unknown[], make: (owner: Binder) => T): T {
    const at = this.next++;
    const old = this.made[at];
    if (old?.from.length === from.length && old.from.every((one, i) => one === from[i])) return old.resource as T;
    const owner = new Binder(this.device, this.limits);
    const resource = make(owner);
    old?.owner.destroy();
    this.made[at] = { from, resource, owner };
    return resource;
  }
}
