/** When a wave opens, with its weekday, on the clocks of the series' zone. */
export function formatOpening(instant: string, language: string, timeZone: string): string {
  const date = { weekday: 'short', year: 'numeric', month: 'short', day: 'numeric' } as const;
  return new Date(instant).toLocaleString(language, { ...date, hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZone });
}
