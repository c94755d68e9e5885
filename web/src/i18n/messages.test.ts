import { expect, test } from 'vitest';

type Messages = Record<string, string>;

const files = import.meta.glob<Messages>(['./*.json', '../{components,features}/*/*.json'], { eager: true, import: 'default' });
const sources = import.meta.glob<string>(['../{admin,api,components,features}/**/*.{ts,tsx}', '!**/*.{generated,test}.ts'], {
  eager: true,
  query: '?raw',
  import: 'default',
});
const english = Object.keys(files).filter((path) => path.endsWith('/en.json'));

// Chinese has no singular, so plural forms count as one key.
const withoutPlural = (key: string) => key.replace(/_(one|other)$/, '');

function placeholdersByKey(messages: Messages = {}) {
  const entries = Object.entries(messages).filter(([key]) => !key.endsWith('_one'));
  return Object.fromEntries(entries.map(([key, text]) => [withoutPlural(key), text.match(/{{\w+/g)?.sort() ?? []]));
}

// The sale page and the playground load their own files, and the compiler checks the keys that they use.
const everyPage = { ...files, ...import.meta.glob<Messages>('../{sale,playground}/*.json', { eager: true, import: 'default' }) };

test.each(Object.keys(everyPage).filter((path) => path.endsWith('/en.json')))(
  '%s has the same keys and placeholders in Chinese',
  (path) => {
    expect(placeholdersByKey(everyPage[path.replace(/en\.json$/, 'zh.json')])).toEqual(placeholdersByKey(everyPage[path]));
  },
);

test('no key is in two files', () => {
  const keys = english.flatMap((path) => Object.keys(files[path]));
  expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
});

test('every key that the source spells out exists', () => {
  const known = new Set(english.flatMap((path) => Object.keys(files[path]).map(withoutPlural)));
  const used = Object.values(sources).flatMap((code) => [...code.matchAll(/\bt\('([^']+)'/g)].map((match) => match[1]));
  expect(used.length).toBeGreaterThan(0);
  expect(used.filter((key) => !known.has(key))).toEqual([]);
});
