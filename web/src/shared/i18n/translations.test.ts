import { expect, test } from 'vitest';
import { closestLanguage, languages } from './languages';
import { createTranslations, type Catalogue } from './translations';

const sale = import.meta.glob<Catalogue>('../../sale/*.json', { eager: true, import: 'default' });

test('a new language is new files and one line', async () => {
  // BCP 47 keeps "qaa" for private use.
  const line = { tag: 'qaa', name: 'Backwards', currency: 'XTS' };
  const files = { './qaa.json': { 'step.buy': 'won yuB' }, './more/qaa.json': { 'order.id': '{{id}} redrO' } };

  const i18n = createTranslations({ ...sale, ...files }, 'qaa-AQ', [...languages, line]);
  expect(i18n.language).toBe('qaa');
  expect(i18n.t('step.buy')).toBe('won yuB');
  expect(i18n.t('order.id', { id: '7' })).toBe('7 redrO');
  expect(i18n.t('step.soldOut')).toBe('Sold out');

  await i18n.changeLanguage('zh-CN');
  expect(i18n.t('offers.left', { left: 1200, stock: 50000 })).toBe('剩余 1,200 / 50,000');
});

test.each([
  ['zh', 'zh-CN'],
  ['ZH-tw', 'zh-CN'],
  ['zh_CN', 'zh-CN'],
  ['en-GB', 'en'],
  ['qab', 'en'],
  ['', 'en'],
])('someone who asks for %j reads %s', (wanted, tag) => {
  expect(closestLanguage(wanted).tag).toBe(tag);
});

test.each(['<b>&</b>', '$& $1', '{{id}}', '$t(step.buy)'])('a buyer called %j keeps that name', (id) => {
  expect(createTranslations(sale, 'en').t('page.buyer', { id })).toBe(`Signed in as ${id}`);
});
