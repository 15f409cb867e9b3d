/** What the gateway answers. Only types cross over from the server. */
import type { z } from 'zod';
import type { failingDelivery } from '../../src/channels/failing.ts';
import type { finding, versionList } from '../../src/gateway/admin/admin-shapes.ts';

export type { UnknownOutcome } from '../../src/client/outcomes.ts';
export type { Approval, Handoff } from '../../src/client/people.ts';
export type { HistoryEntry } from '../../src/client/records.ts';
export type { Trace } from '../../src/client/trace.ts';
export type {
  ConversationDetail,
  ConversationList,
  ConversationSummary,
  FlowGraph,
  Overview,
  SavedTestFile,
  VersionDiff,
} from '../../src/gateway/console/console-shapes.ts';

export type Delivery = z.infer<typeof failingDelivery>;
export type Finding = z.infer<typeof finding>;
export type VersionList = z.infer<typeof versionList>;
