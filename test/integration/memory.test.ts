import { expect, it, onTestFinished } from 'vitest';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

it('goes on replying while the model has not answered the request for a summary', async () => {
  const model = await startScriptedModel(() => new Promise(() => {}));
  const stack = await startStack({ packs: ['seeds/support-diagnostic'], env: model.env });
  onTestFinished(async () => {
    await model.close();
    await stack.stop();
  });
  const chat = stack.conversation();
  for (let turn = 1; turn <= 3; turn++) await chat.say('The wifi is slow');
  await until(() => model.requests.length === 1);
  expect(await chat.say('The router light is red')).toMatchObject({ turn: 4, success: true, modelCalls: 0 });
  expect(model.requests).toHaveLength(1);
});
