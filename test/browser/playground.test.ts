import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { http, LOAN_TURNS } from '../support/conversation.ts';
import { obedientModel, PLANNER_VARIANT } from '../support/loan.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack, type Stack } from '../support/stack.ts';
import { button, inBrowser, link, region, say, shows, tabTo, type } from './console-page.ts';

inBrowser('the playground and the flow', (open) => {
  let stack: Stack;
  beforeAll(async () => void (stack = await startStack({ packs: ['seeds'] })));
  afterAll(() => stack.stop());

  it('completes the loan, with live progress, slots, a trace and the state lit in the flow', async () => {
    const page = await open(`${stack.url}/console`);
    const sent: any[] = [];
    page.on('request', (request) => request.url().endsWith('/message') && sent.push(request.postDataJSON()));
    await button(page, /^I need a loan for my customer/).click();
    await shows(page, 'Please provide customerId');
    await shows(page.getByRole('group', { name: 'Rules' }), 'missed');
    await say(page, LOAN_TURNS[2], LOAN_TURNS[3]);
    await shows(region(page, 'Slots'), '350000');

    const fraud = stack.bank.hold('fraud');
    await button(page, 'Yes').click();
    await shows(page.getByRole('status'), 'Running the fraud check');
    fraud.release();
    await shows(page.getByRole('log'), 'Loan application submitted successfully');
    expect(stack.bank.applications).toMatchObject([{ requestedAmount: 350000 }]);
    expect(sent.map(({ inReplyTo }) => inReplyTo)).toEqual([0, 1, 2, 3]);
    expect(new Set(sent.map(({ messageId }) => messageId)).size).toBe(4);

    const trace = region(page, 'Trace');
    await shows(trace, '4 tool calls · 0 model calls');
    await trace.getByText('loan.credit.rating.check').click();
    await shows(trace, '"creditRating": 782');
    await shows(trace, 'SET_STATE COMPLETED');
    expect(await trace.locator('.step', { hasText: 'McpTool' }).innerText()).toMatch(/\d ms/);
    await button(page, /^Turn 2/).click();
    await shows(trace, 'Trace of turn 2');

    await link(page, 'Show in flow').click();
    expect(await page.locator('.node[aria-current=true]').getAttribute('aria-label')).toBe('End COMPLETED');
    await button(page, /^From CONFIRMATION to PROCESS_APPLICATION/).click();
    await shows(page.getByRole('complementary'), 'PRE_AGENT_MCP');
    await link(page, 'Playground').click();
    await page.reload();
    await shows(page.getByRole('log'), 'Loan application submitted successfully');
  });

  it('offers choices as buttons, and hides a secret', async () => {
    const page = await open(`${stack.url}/console/`);
    await say(page, 'I want to send money', '1234');
    await button(page, 'Rent garage').click();
    await shows(page, 'How much?');
    await say(page, '25', 'yes');
    expect(await page.getByLabel('Secret').getAttribute('type')).toBe('password');
    await type(page, '123456', 'Secret');
    await shows(page.getByRole('log'), 'Sent 25.00 to Rent garage');
    await shows(region(page, 'Trace'), 'payee_transfer.verify');
    expect(await page.content()).not.toMatch(/\b123456\b/);
  });

  it('sends a message whose answer was lost again under the same id', async () => {
    const page = await open(`${stack.url}/console/`, { expected: [/ERR_FAILED/] });
    await page.route('**/message', (route) => route.fetch().then(() => route.abort()));
    await type(page, 'Hi');
    await shows(page.getByRole('alert'), 'No gateway answers');
    await page.unroute('**/message');
    await button(page, 'Try again').click();
    await say(page, 'I need a loan');
    expect(await page.locator('.bubble.user p').allInnerTexts()).toEqual(['Hi', 'I need a loan']);
  });

  it('shows the prompts and answers of model calls', async () => {
    const model = await startScriptedModel(({ purpose, prompt }) => obedientModel(purpose, prompt));
    const own = await startStack({ packs: PLANNER_VARIANT, env: model.env });
    onTestFinished(() => Promise.all([own.stop(), model.close()]).then());
    const page = await open(`${own.url}/console/`);
    await say(page, 'I need a loan');
    const calls = page.getByRole('group', { name: 'Model calls' });
    await calls.locator('summary').click();
    const shown = await calls.locator('pre').allTextContents();
    expect(shown).toEqual([
      ...model.requests[0].body.messages.map(({ content }) => content),
      'Please provide customerId, requestedAmount, and tenureMonths.',
    ]);
  });

  it('draws every state and move of every example, with none on top of another', async () => {
    const { intents } = (await http(`${stack.url}/api/v1/admin/overview`)).body;
    expect(intents.length).toBeGreaterThan(9);
    const page = await open(`${stack.url}/console/flow`);
    for (const { code } of intents) {
      const { nodes, edges } = (await http(`${stack.url}/api/v1/admin/config/graph?intent=${code}`)).body;
      await page.getByLabel('Intent').selectOption(code);
      const shapes = page.getByRole('group', { name: `States of ${code}`, exact: true }).locator('rect');
      await shapes.first().waitFor();
      const boxes = await shapes.evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      expect(boxes, code).toHaveLength(nodes.length + edges.length);
      const meet = (a, b) =>
        a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(
        boxes.filter((a) => boxes.some((b) => meet(a, b))),
        code,
      ).toEqual([]);
    }
  });

  it('marks a finding on its state, and works by keyboard alone', async () => {
    await stack.publish((rows) => {
      const isDeclined = (row) => row.intent_code === 'LOAN_APPLICATION' && row.state_code === 'DECLINED';
      rows.ce_response.find(isDeclined).exact_text = 'Sorry, {{custmerId}}.';
    });
    onTestFinished(() => stack.publish().then());
    const page = await open(`${stack.url}/console/`);
    await tabTo(page, button(page, /^I need a loan for my customer/));
    await page.keyboard.press('Enter');
    await shows(region(page, 'Slots'), 'ELIGIBILITY_GATE');
    await page.locator('.composer button[aria-disabled=false]').waitFor();
    await page.keyboard.type(`${LOAN_TURNS[2]}\n`);
    await shows(region(page, 'Slots'), 'CONFIRMATION');
    await tabTo(page, link(page, 'Flow'));
    await page.keyboard.press('Enter');
    expect(await page.locator('.node[aria-current=true]').textContent()).toContain('CONFIRMATION');
    await tabTo(page, button(page, 'End DECLINED, 1 finding'));
    await page.keyboard.press('Space');
    await shows(page.locator('.finding'), 'custmerId');
  });
});
