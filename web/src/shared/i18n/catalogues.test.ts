import { expect, test } from 'vitest';
import { languages } from './languages';
import type { Catalogue } from './translations';

const catalogues = import.meta.glob<Catalogue>('../../{admin,sale,playground}/**/*.json', { eager: true, import: 'default' });
const english = Object.keys(catalogues).filter((path) => path.endsWith('/en.json'));
const adminKeys = english.filter((path) => path.includes('/admin/')).flatMap((path) => Object.keys(catalogues[path]));
const adminSources = import.meta.glob<string>(['../../admin/**/*.{ts,tsx}', '!**/*.{generated,test}.ts'], {
  eager: true,
  query: '?raw',
  import: 'default',
});

// Languages differ in their plural forms. All have "other", so that one is compared.
const OPTIONAL_FORM = /_(zero|one|two|few|many)$/;
const withoutPlural = (key: string) => key.replace(OPTIONAL_FORM, '').replace(/_other$/, '');

function placeholdersByKey(texts: Catalogue = {}) {
  const entries = Object.entries(texts).filter(([key]) => !OPTIONAL_FORM.test(key));
  return Object.fromEntries(entries.map(([key, text]) => [withoutPlural(key), text.match(/{{\w+/g)?.sort() ?? []]));
}

test.each(languages.slice(1).flatMap(({ tag }) => english.map((path) => [path, tag])))(
  '%s has the same keys and placeholders in %s',
  (path, tag) => {
    const named = (name: string) => catalogues[path.replace(/en\.json$/, `${name}.json`)];
    expect(placeholdersByKey(named(tag) ?? named(tag.split('-')[0]))).toEqual(placeholdersByKey(catalogues[path]));
  },
);

test('no key is in two files of the admin site', () => {
  expect(adminKeys.filter((key, index) => adminKeys.indexOf(key) !== index)).toEqual([]);
});

// In the sale page and the playground, the compiler checks this.
test('every key that the admin site spells out exists', () => {
  const known = new Set(adminKeys.map(withoutPlural));
  const used = Object.values(adminSources).flatMap((code) => [...code.matchAll(/\bt\('([^']+)'/g)].map((match) => match[1]));
  expect(used.length).toBeGreaterThan(0);
  expect(used.filter((key) => !known.has(key))).toEqual([]);
});
