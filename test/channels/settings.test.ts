import { expect, it } from 'vitest';
import { pauseAfter, webhookFromEnv } from '../../src/channels/deliveries.ts';

const URL = 'https://adapter.example.com/turnkeep';
const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;
const read = (url, secret) => webhookFromEnv({ TURNKEEP_WEBHOOK_URL: url, TURNKEEP_WEBHOOK_SECRET: secret });

it('is off with neither variable, and takes a list of secrets with stray spaces', () => {
  expect(read(undefined, '')).toBeUndefined();
  expect(read(` ${URL}\r`, ` ${SECRET}, ${SECRET}\n`)).toMatchObject({ url: URL, secrets: [SECRET, SECRET] });
});

it.each([
  [URL, undefined, 'TURNKEEP_WEBHOOK_SECRET must be'],
  [URL, 'hunter2', 'TURNKEEP_WEBHOOK_SECRET must be'],
  [URL, 'whsec_c2hvcnQ=', 'at least 24 random bytes'],
  [undefined, SECRET, 'Set both'],
  ['adapter.example.com', SECRET, 'http or https URL'],
  ['https://user:password@adapter.example.com', SECRET, 'no user name or password'],
])('refuses %s with %s', (url, secret, message) => {
  expect(() => read(url, secret)).toThrow(message);
});

it('pauses for at most five minutes, however many attempts failed and whatever the receiver asks', () => {
  expect(pauseAfter(1)).toBeLessThanOrEqual(1000);
  expect(pauseAfter(5000)).toBeGreaterThanOrEqual(150_000);
  expect(pauseAfter(5000, 86_400_000)).toBe(300_000);
});
