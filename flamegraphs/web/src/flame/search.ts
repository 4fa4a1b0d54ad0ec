/** Returns a predicate for names. A quoted `term` matches a whole name; any other, a substring in any case. */
export function createNameMatcher(term: string): (name: string) => boolean {
  const exactName = /^"(.+)"$/s.exec(term)?.[1];
  if (exactName !== undefined) return (name) => name === exactName;
  return (name) => term !== "" && name.toLowerCase().includes(term.toLowerCase());
}
