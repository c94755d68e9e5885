import { expect, test } from 'vitest';
import { formatHours } from './hours';
import type { Hours } from './schema.generated';

test('hours read as they would on a door', () => {
  const hours: Hours[] = [
    { days: ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'FRIDAY'], from: '22:00', until: '02:00' },
    { days: ['SATURDAY', 'SUNDAY'], from: '00:00', until: '00:00' },
  ];
  expect(formatHours(hours, 'en')).toEqual(['Mon–Wed, Fri 22:00–02:00', 'Sat, Sun 00:00–24:00']);
  expect(formatHours(hours, 'zh-CN')).toEqual(['周一–周三、周五 22:00–02:00', '周六、周日 00:00–24:00']);
});
