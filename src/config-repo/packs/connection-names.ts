/** A connection's full name is `pack/name`. One without its pack, or none at all, fits any of that name. */
export function fittingConnections<Named extends { name: string }>(
  wanted: string | null,
  declared: Named[],
): Named[] {
  const bare = (full: string): string => full.slice(full.indexOf('/') + 1);
  const exact = declared.filter(({ name }) => name === wanted);
  return exact.length > 0
    ? exact
    : declared.filter(({ name }) => wanted === null || bare(name) === bare(wanted));
}
