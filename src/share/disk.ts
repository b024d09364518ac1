// What `assay serve DIR` and its page agree on. Under the address in the page's `<meta name="assay-project">`:
//
//   GET token              the secret that every other request carries
//   POST files             JSON: [path, tag] for each file of the folder's project, and for each that exists of the
//                          paths in the request, which are those that the page holds
//   GET file?path          its content, with its tag in a header
//   PUT, DELETE file?path  only if the file still has the tag in `&over`, or is absent where that is left out
//
// A tag is the SHA-256 of the content as the page has it: for text, with no BOM and with LF line ends.
import type { FileContent } from '../base/project.ts';

export const TOKEN_HEADER = 'x-assay-token';
export const TAG_HEADER = 'x-assay-tag';

export const STATUS = { noToken: 401, forbidden: 403, absent: 404, otherFolder: 410, changed: 412, refused: 422 };

export function withLf<Content extends FileContent>(content: Content): Content {
  return typeof content === 'string' ? (content.replace(/\r\n?/g, '\n') as Content) : content;
}
