import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { writePack } from '../support/in-memory.ts';
import { startStack, type Stack } from '../support/stack.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ packs: ['seeds'] });
  for (const message of LOAN_TURNS) await stack.conversation('loan-1').say(message);
  await stack.conversation('loan-2').reachConfirmation();
  await stack.conversation('help_1').say('100% sure: talk to a human', { customer: { id: 'Ann-7' } });
  for (const message of ['raise my card limit', '1234', '9000', 'yes'])
    await stack.conversation('limit-1').say(message);
}, 90_000);
afterAll(() => stack.stop());

const admin = (path: string) => http(`${stack.url}/api/v1/admin/${path}`);
const idsOf = ({ conversations }) => conversations.map(({ conversationId }) => conversationId);

describe('conversations', () => {
  it.each([
    ['', ['limit-1', 'help_1', 'loan-2', 'loan-1']],
    ['q=LOAN-', ['loan-2', 'loan-1']],
    ['q=ann-7+human', ['help_1']],
    ['q=%25', ['help_1']],
    ['q=_', ['help_1']],
    ["q='+or+true--", []],
    ['intent=loan_application&state=+completed', ['loan-1']],
    ['attention=any', ['limit-1', 'help_1']],
    ['attention=approval', ['limit-1']],
    ['attention=unknown', []],
  ])('are found by "%s"', async (query, ids) => {
    expect(idsOf((await admin(`conversations?${query}`)).body)).toEqual(ids);
  });

  it.each(['cursor=x', 'q=%00', 'q=1+2+3+4+5+6+7+8+9', 'attention=some'])('refuse %s', async (query) => {
    expect((await admin(`conversations?${query}`)).status).toBe(400);
  });

  it('are paged with none lost, even where their times are the same', async () => {
    await stack.database.query(
      `insert into ce_conversation (conversation_id, updated_at)
       select 'old-' || n, timestamptz '2020-01-01' + n / 2 * interval '1 microsecond' from generate_series(1, 7) n`,
    );
    const seen: string[] = [];
    for (let cursor = ''; ;) {
      const { body } = await admin(`conversations?q=old&limit=2${cursor}`);
      seen.push(...idsOf(body));
      if (!body.next) break;
      cursor = `&cursor=${encodeURIComponent(body.next)}`;
    }
    expect(seen).toEqual([7, 6, 5, 4, 3, 2, 1].map((n) => `old-${n}`));
  });

  it('say where they stand', async () => {
    expect((await admin('conversations/limit-1')).body).toMatchObject({
      intent: 'CARD_LIMIT',
      turns: 4,
      version: 1,
      attention: ['approval'],
      slots: { limit: 9000 },
    });
    expect((await admin('conversations/nobody')).status).toBe(404);
  });

  it('become a test that passes, with the turns of operators', async () => {
    const [{ approvalId }] = (await admin('approvals')).body;
    await http(`${stack.url}/api/v1/admin/approvals/decide`, {
      conversationId: 'limit-1',
      approvalId,
      decision: 'approve',
    });
    await http(`${stack.url}/api/v1/admin/handoffs/reply`, {
      conversationId: 'limit-1',
      text: 'Anything else?',
    });
    await stack.conversation('limit-1').say('No, thanks');
    const { fileName, yaml } = (await admin('conversations/limit-1/test')).body;
    expect(yaml).toMatch(/approve: .*operator: Anything else/s);
    expect(
      await turnkeep([
        'test',
        writePack({ [fileName]: yaml, 'flow.yaml': readFileSync('seeds/card-limit/flow.yaml') }),
      ]).ended,
    ).toEqual({ code: 0, output: expect.stringContaining('ok   conversation limit-1') });
  }, 60_000);
});

describe('the configuration', () => {
  it('gives starters that each begin their intent', async () => {
    const started = (await admin('overview')).body.intents.filter(({ starter }) => starter);
    expect(started.length).toBeGreaterThanOrEqual(10);
    for (const { code, starter } of started)
      expect((await stack.conversation().say(starter)).intent).toBe(code);
  });

  it('links to Temporal only where its address is known', async () => {
    const url = await stack.addGateway({ temporalUiUrl: 'https://temporal.example' });
    expect((await http(`${url}/api/v1/admin/overview`)).body.workflowUrl).toBe(
      'https://temporal.example/namespaces/default/workflows/',
    );
    expect((await admin('overview')).body.workflowUrl).toBeNull();
  });

  it('is drawn with the rule behind each edge, and with findings in place', async () => {
    const { version } = await stack.publish((rows) => {
      const rule = rows.ce_rule.find(({ action_value }) => action_value === 'CONFIRMATION');
      rule.match_pattern = rule.match_pattern.replace(/\)\]$/, ' && @.nowhere != 1)]');
    });
    const { nodes, edges } = (await admin('config/graph?intent=loan_application')).body;
    expect(nodes.find(({ state }) => state === 'CONFIRMATION')).toMatchObject({
      kind: 'confirmation',
      response: expect.stringContaining('confirm'),
    });
    expect(edges.find(({ findings }) => findings.length > 0)).toMatchObject({
      to: 'LOAN_APPLICATION/CONFIRMATION',
      row: { table: 'ce_rule', columns: { action_value: 'CONFIRMATION' } },
      findings: [{ code: 'UNKNOWN_FACT' }],
    });
    const earlier = (await admin('config/graph?intent=LOAN_APPLICATION&version=1')).body;
    expect(earlier.edges.flatMap(({ findings }) => findings)).toEqual([]);

    expect((await admin('config/diff?from=1')).body).toMatchObject({
      to: version,
      lines: [expect.stringMatching(/^~ ce_rule/), expect.stringContaining('nowhere')],
    });
  });

  it.each(['graph?intent=LOAN_APLICATION', 'graph?intent=FAQ&version=99', 'diff?from=99'])(
    'has no %s',
    async (path) => {
      expect((await admin(`config/${path}`)).status).toBe(404);
    },
  );
});
