/** The Temporal runs of a conversation: one for each continue-as-new, and for each return after it had closed. */
import { isGrpcServiceError, type Client } from '@temporalio/client';
import { writeJson } from '../data/json.ts';
import { Refusal } from '../client/refusal.ts';
import { TemporalLink } from '../client/temporal.ts';
import { WORKFLOW_TYPE } from '../workflows/messages.ts';

const CALL_MS = 10_000;
const EVENTS_PER_PAGE = 200;
const NOT_FOUND = 5;

type Service = Client['workflowService'];
type HistoryPage = Awaited<ReturnType<Service['getWorkflowExecutionHistory']>>;
export type History = NonNullable<HistoryPage['history']>;

export class Runs extends TemporalLink {
  private readonly namespace = this.settings.namespace;

  /**
   * Oldest first. Temporal's list lags behind, so the current run is asked for by name, and each run names the one
   * that it continues. The list may also still show a run that has been deleted.
   */
  async list(workflowId: string): Promise<string[]> {
    const { namespace } = this;
    const found = new Set<string>();
    const current = await this.unlessGone((service) =>
      service.describeWorkflowExecution({ namespace, execution: { workflowId } }),
    );
    const info = current?.workflowExecutionInfo;
    if (info?.type?.name === WORKFLOW_TYPE) found.add(info.execution!.runId!);
    const query = `WorkflowId = ${writeJson(workflowId)} and WorkflowType = "${WORKFLOW_TYPE}"`;
    let nextPageToken: Uint8Array | undefined;
    do {
      const page = await this.ask((service) =>
        service.listWorkflowExecutions({ namespace, query, nextPageToken }),
      );
      for (const { execution } of page.executions) found.add(execution!.runId!);
      nextPageToken = page.nextPageToken;
    } while (nextPageToken?.length);

    const runs: { runId: string; startedAt: number }[] = [];
    for (const runId of found) {
      const [start] = (await this.page(workflowId, runId, 1))?.history?.events ?? [];
      if (!start) continue;
      runs.push({ runId, startedAt: Number(start.eventTime!.seconds) + (start.eventTime!.nanos ?? 0) / 1e9 });
      const earlier = start.workflowExecutionStartedEventAttributes?.continuedExecutionRunId;
      if (earlier) found.add(earlier);
    }
    return runs.sort((a, b) => a.startedAt - b.startedAt).map(({ runId }) => runId);
  }

  /** A page at a time. Its payloads are as Temporal holds them. */
  async *history(workflowId: string, runId: string): AsyncGenerator<History> {
    let token: Uint8Array | undefined;
    do {
      const page = await this.page(workflowId, runId, EVENTS_PER_PAGE, token);
      if (page?.history) yield page.history;
      token = page?.nextPageToken;
    } while (token?.length);
  }

  /** Ends the run if it is open. Temporal removes its history some time after this resolves. */
  async delete(workflowId: string, runId: string): Promise<void> {
    await this.unlessGone((service) =>
      service.deleteWorkflowExecution({
        namespace: this.namespace,
        workflowExecution: { workflowId, runId },
      }),
    );
  }

  private page(
    workflowId: string,
    runId: string,
    maximumPageSize: number,
    nextPageToken?: Uint8Array,
  ): Promise<HistoryPage | undefined> {
    const request = { execution: { workflowId, runId }, maximumPageSize, nextPageToken };
    return this.unlessGone((service) =>
      service.getWorkflowExecutionHistory({ namespace: this.namespace, ...request }),
    );
  }

  private unlessGone<T>(send: (service: Service) => Promise<T>): Promise<T | undefined> {
    return this.ask((service) =>
      send(service).catch((error: unknown) => {
        if (isGrpcServiceError(error) && Number(error.code) === NOT_FOUND) return undefined;
        throw error;
      }),
    );
  }

  private async ask<T>(send: (service: Service) => Promise<T>): Promise<T> {
    try {
      return await this.call(CALL_MS, (client) => send(client.workflowService));
    } catch (error) {
      if (!isGrpcServiceError(error)) throw error;
      throw new Refusal(
        'UNAVAILABLE',
        `Temporal did not do its part (${error.message}). It is safe to repeat.`,
      );
    }
  }
}
