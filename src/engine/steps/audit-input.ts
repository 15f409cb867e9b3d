import type { Step } from '../turn/step.ts';
import { contextOf } from '../convengine/view.ts';

export const cacheInspectAudit: Step = {
  name: 'CacheInspectAuditStep',
  run(turn) {
    if (!turn.active.settings['convengine.audit.cache-inspector']) return;
    const [{ version }, awaiting] = [turn.run, turn.awaits];
    const snapshot = { context: contextOf(turn), version, activeVersion: turn.active.version, awaiting };
    turn.audit('CACHE_INSPECTION', { cache_snapshot: snapshot });
  },
};

export const auditUserInput: Step = {
  name: 'AuditUserInputStep',
  run(turn) {
    turn.audit('USER_INPUT', { text: turn.message.text });
  },
};
