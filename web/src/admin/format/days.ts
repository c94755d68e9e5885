/** The first instant of a day on this device, or of a day after it. */
export function startOfDay(day: string | null, daysLater = 0): string | undefined {
  const date = new Date(`${day}T12:00`);
  // A year that is still being typed arrives as 0002, then 0020.
  if (!/^[1-9]\d{3}-\d\d-\d\d$/.test(day ?? '') || Number.isNaN(date.getTime())) return undefined;
  date.setDate(date.getDate() + daysLater);
  date.setHours(0);
  return date.toISOString();
}
