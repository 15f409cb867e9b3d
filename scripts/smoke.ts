// Holds the loan conversation through `npm start`, on the embedded stack.
import { withCleanUp } from '../src/cli/process/lifetime.ts';
import { fetchConsole, holdLoanConversation, startDev } from './dev-trial.ts';

const ending = await withCleanUp(async (defer) => {
  const dev = await startDev(['npm', 'start'], {}, defer);
  await holdLoanConversation(dev.url);
  await fetchConsole(dev.url);
  await dev.stop();
});
if (ending === 'stopped') process.exit(130);
console.log('The smoke test passed.');
