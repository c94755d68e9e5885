import { expect, test } from 'vitest';
import { instantOf, nextWeekly, timeProblem, toWallTime } from './zoned';

test.each([
  ['Europe/Berlin', '2027-03-28T02:30', 'time.skipped'],
  ['Europe/Berlin', '2027-03-28T03:00', null],
  ['Europe/Berlin', '2027-10-31T02:30', 'time.twice'],
  ['Europe/Berlin', '2027-10-31T03:00', null],
  ['Australia/Lord_Howe', '2027-10-03T02:15', 'time.skipped'],
  ['Australia/Lord_Howe', '2027-04-04T01:45', 'time.twice'],
  ['UTC', '20270-01-01T00:00', 'time.malformed'],
  ['UTC', '', 'common.required'],
])('in %s, "%s" gives %s', (zone, local, problem) => {
  expect(timeProblem({ local }, zone, true)).toBe(problem);
});

test('a repeated time is the one that was chosen', () => {
  const local = '2027-10-31T02:30';
  expect(instantOf({ local, choice: 'earlier' }, 'Europe/Berlin')).toBe('2027-10-31T00:30:00Z');
  expect(instantOf({ local, choice: 'later' }, 'Europe/Berlin')).toBe('2027-10-31T01:30:00Z');
});

test('a saved time keeps the digits that its field cannot show', () => {
  const time = toWallTime('2027-10-31T01:30:07.250Z', 'Asia/Kathmandu');
  expect(time.local).toBe('2027-10-31T07:15:07');
  expect(instantOf(time, 'Asia/Kathmandu')).toBe('2027-10-31T01:30:07.250Z');
});

test('half a time is not taken for a blank one', () => {
  expect(timeProblem({ local: '' }, 'UTC', false)).toBeNull();
  expect(timeProblem({ local: '', partial: true }, 'UTC', false)).toBe('time.malformed');
});

test('a past start comes round on its weekday at its time of day, also after the clocks change', () => {
  const next = (now: string) => nextWeekly('2027-03-01T09:00:00Z', 'Europe/Berlin', Date.parse(now)).local;
  expect(next('2027-02-01T00:00:00Z')).toBe('2027-03-01T10:00');
  expect(next('2027-03-01T09:00:00Z')).toBe('2027-03-08T10:00');
  expect(next('2027-03-29T07:59:00Z')).toBe('2027-03-29T10:00');
  expect(next('2027-03-29T08:01:00Z')).toBe('2027-04-05T10:00');
});
