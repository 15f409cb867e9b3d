/** The search attributes in a Temporal namespace. Setting one that it lacks would block the workflow. */
import { isGrpcServiceError, type Connection } from '@temporalio/client';
import { encodeSearchAttributeIndexedValueType } from '@temporalio/common/lib/search-attributes';
import { ATTRIBUTES } from '../workflows/messages.ts';
import { TemporalLink } from './temporal.ts';

const CALL_MS = 10_000;
const INVALID_ARGUMENT = 3;
export const KEYS = Object.values(ATTRIBUTES);
const SPECIMENS = { KEYWORD: "'x'", INT: '1', BOOL: 'true' };

export class SearchAttributes extends TemporalLink {
  /** Gives the names that it added. Throws where the server does not let its clients add any, as in Temporal Cloud. */
  register(): Promise<string[]> {
    const { namespace } = this.settings;
    return this.call(CALL_MS, async ({ connection }) => {
      const { operatorService } = connection as Connection;
      const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
      const missing = KEYS.filter(({ name }) => !(name in customAttributes));
      const typed = missing.map(
        ({ name, type }) => [name, encodeSearchAttributeIndexedValueType(type)!] as const,
      );
      if (missing.length > 0)
        await operatorService.addSearchAttributes({ namespace, searchAttributes: Object.fromEntries(typed) });
      return missing.map(({ name }) => name);
    });
  }

  /** Asked by a query, which any client may make. Throws if the server gives no answer. */
  async areUsable(): Promise<boolean> {
    const query = KEYS.map(({ name, type }) => `${name} = ${SPECIMENS[type]}`).join(' AND ');
    const { namespace } = this.settings;
    try {
      await this.call(CALL_MS, ({ workflowService }) =>
        workflowService.listWorkflowExecutions({
          namespace,
          pageSize: 1,
          query: `WorkflowId = '/' AND ${query}`,
        }),
      );
      return true;
    } catch (error) {
      if (isGrpcServiceError(error) && (error.code as number) === INVALID_ARGUMENT) return false;
      throw error;
    }
  }
}
