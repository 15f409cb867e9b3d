import type { Settings } from '../contract/settings/settings.ts';

export function isAudited(settings: Settings, stage: string): boolean {
  const level = settings['convengine.audit.level'];
  if (!settings['convengine.audit.enabled'] || level === 'NONE') return false;
  if (level === 'STANDARD' && (stage === 'STEP_ENTER' || stage === 'STEP_EXIT')) return false;
  if (level === 'ERROR_ONLY' && !/ERROR|FAIL|REJECTED/.test(stage)) return false;
  const included = settings['convengine.audit.include-stages'];
  if (included.length > 0 && !included.some((matches) => matches(stage))) return false;
  return !settings['convengine.audit.exclude-stages'].some((matches) => matches(stage));
}
