export interface Language {
  /** A BCP 47 tag. Catalogues are named after it, or after its first part: `zh-CN` reads `zh.json`. */
  tag: string;
  /** What the language calls itself. */
  name: string;
  /** The currency that the editor suggests for someone's first campaign. */
  currency: string;
}

/** Every language of the three apps. The first stands in for any language or text that is missing. */
export const languages: [Language, ...Language[]] = [
  { tag: 'en', name: 'English', currency: 'USD' },
  { tag: 'zh-CN', name: '简体中文', currency: 'CNY' },
];

const firstPart = (tag: string) => tag.toLowerCase().split(/[-_]/)[0];

/** The language with this tag, or else the same language of another region, or else the first. */
export function closestLanguage(wanted: string, offered = languages): Language {
  return (
    offered.find(({ tag }) => tag.toLowerCase() === wanted.toLowerCase()) ??
    offered.find(({ tag }) => firstPart(tag) === firstPart(wanted)) ??
    offered[0]
  );
}
