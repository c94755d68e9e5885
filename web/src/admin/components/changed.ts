/** The fields of `after` that differ from those of `before`. */
export function changed<Terms extends object>(before: Terms, after: Terms): Partial<Terms> {
  const differs = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof Terms]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<Terms>;
}
