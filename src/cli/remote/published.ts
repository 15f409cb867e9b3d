import type { Published } from '../../config-repo/versions/publish.ts';

export function describePublished({ version, changed, keptEdits, lacking }: Published): string {
  const kept = keptEdits
    ? ` Unpublished edits in the tables were replaced, and kept as version ${keptEdits}.`
    : '';
  const waits = lacking
    ? ` No running worker can run it, so messages wait until one has: ${lacking.join(', ')}.`
    : '';
  return (
    (changed ? `Published version ${version}.` : `Version ${version} is active and up to date.`) +
    kept +
    waits
  );
}
