/**
 * Gives the milliseconds since it was started. The monotonic clock stands still while a machine is suspended, and
 * the wall clock can be set back, so it believes whichever has gone further.
 */
export function stopwatch(): () => number {
  const [monotonic, wall] = [performance.now(), Date.now()];
  return () => Math.max(performance.now() - monotonic, Date.now() - wall);
}
