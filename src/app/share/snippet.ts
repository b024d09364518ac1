function attribute(text: string): string {
  return text.replace(/[&"<>']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** The HTML that embeds a link which has no query. */
export function snippetOf(link: string, title: string): string {
  const [src, name] = [link.replace('#', '?embed#'), `${title}, in Assay`].map(attribute);
  return `<iframe title="${name}" width="100%" height="560" loading="lazy" style="border: 1px solid #8886" src="${src}"></iframe>`;
}
