import type { Published } from '../../config-repo/versions/publish.ts';

export function describePublished({ version, changed, keptEdits }: Published): string {
  const kept = keptEdits
    ? ` Unpublished edits in the tables were replaced, and kept as version ${keptEdits}.`
    : '';
  return (changed ? `Published version ${version}.` : `Version ${version} is active and up to date.`) + kept;
}
