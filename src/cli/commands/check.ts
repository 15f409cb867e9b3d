import { writeJson } from '../../data/json.ts';
import { checkPacks } from '../../config-repo/check/check-packs.ts';
import { formatFinding, type Finding } from '../../config-repo/findings.ts';
import { codeOf } from '../../connectors/tools/load-code.ts';

export function findingsIn(paths: string[]): Promise<Finding[]> {
  return checkPacks(paths, codeOf);
}

export async function check(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const findings = await findingsIn(paths);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) process.exitCode = 1;
  if (json) return console.log(writeJson({ findings }, 2));
  for (const finding of findings) console.log(`${formatFinding(finding)}  [${finding.code}]`);
  const warnings = findings.length - errors;
  console.log(findings.length === 0 ? 'Nothing is wrong.' : `Errors: ${errors}. Warnings: ${warnings}.`);
}
