// Which of the sender's times still speak of the text on screen.
import type { Project } from '../../base/project.ts';
import type { SentTime } from '../../share/extras.ts';
import type { KernelOutline } from '../worker/outline.ts';

/**
 * A time stands while the only files that differ from the link's are those that its variant's rivals have to
 * themselves. Any other could change the variant, a kernel that it calls, or the case.
 */
export function standingTimes(times: SentTime[], kernels: KernelOutline[], then: Project, now: Project): SentTime[] {
  const changed = [...then.keys()].filter((path) => then.get(path) !== now.get(path));
  const isTouched = ({ files }: { files: string[] }): boolean => files.some((path) => changed.includes(path));
  const owners = changed.length > 0 ? kernels.filter(({ variants }) => variants.some(isTouched)) : [];
  const variantFiles = new Set(owners.flatMap(({ variants }) => variants.flatMap(({ files }) => files)));
  if (owners.length > 1 || changed.some((path) => !variantFiles.has(path))) return [];
  return times.filter((time) => {
    const kernel = kernels.find(({ name }) => name === time.kernel);
    const variant = kernel?.variants.find(({ name }) => name === time.variant);
    return variant && !isTouched(variant) && owners.every((owner) => owner === kernel);
  });
}
