// Where projects come from, other than the visitor's own saved work.
import { examples, lessons } from 'virtual:projects';
import { contentOf, type Project } from '../../base/project.ts';

/** What a first visit opens on. Its first frame is already a picture, for those who have no WebGPU or want no motion. */
export const FIRST_EXAMPLE = { id: 'julia', file: 'shade.wgsl' };

/** Where `assay serve DIR` offers its folder, if this page came from it. */
export const FOLDER_URL = document.querySelector<HTMLMetaElement>('meta[name="assay-project"]')?.content;

async function get(url: string): Promise<Response> {
  const response = await fetch(url, { cache: 'no-cache' });
  if (response.ok) return response;
  throw new Error(`The server answered ${response.status} for \`${url}\`.`);
}

export async function fetchExample(id: string): Promise<Project> {
  const example = [...examples, ...lessons].find((example) => example.id === id);
  if (!example) throw new Error(`There is no example \`${id}\`.`);
  const files = example.paths.map(async (path) => {
    const bytes = await (await get(`${example.folder}/${path}`)).arrayBuffer();
    return [path, contentOf(path, new Uint8Array(bytes))] as const;
  });
  return new Map(await Promise.all(files));
}
