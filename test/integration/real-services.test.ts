import { join } from 'node:path';
import { exportJWK, generateKeyPair } from 'jose';
import { expect, it, onTestFinished } from 'vitest';
import { turnkeep } from '../support/cli.ts';
import { http } from '../support/conversation.ts';
import { deploy } from '../support/deployment.ts';
import { serve } from '../support/http-server.ts';
import { writePack } from '../support/in-memory.ts';
import { hasDatabaseServer, sharedDatabase } from '../support/postgres.ts';
import { startStack } from '../support/stack.ts';
import { authority, startProxy } from '../support/tls.ts';
import { bearer, signed } from '../support/tokens.ts';

const FLOW = `
connections:
  api: { baseUrlEnv: CHARGES_URL }
flows:
  PAY:
    match: \\bpay\\b
    steps:
      - confirm: Pay the bill?
      - call: charge
        http: api POST /charges
        reject:
          - status: 402
            if: charge.error.decline_code == 'insufficient_funds'
            say: Account {{charge.error.account}} has too little in it.
          - { status: 402, if: charge.error.decline_code, say: Your card was declined. }
          - { if: charge.held ?? false, say: The payment is held. }
      - say: "Paid: {{charge.text ?: charge.id}}"
`;
const declined = (code: string) => ({
  status: 402,
  body: `{"error":{"decline_code":"${code}","account":9007199254740993},"held":true}`,
});

it('tells the user what became of a write', async () => {
  const cases = [
    [declined('insufficient_funds'), 'Account 9007199254740993 has too little in it.'],
    [declined('lost_card'), 'Your card was declined.'],
    [{ status: 402, body: '' }, expect.stringContaining('try again')],
    [{ status: 201, headers: { 'content-type': 'text/plain' }, body: 'Created' }, 'Paid: Created'],
    [{ body: { id: 'C-1', error: { decline_code: 'lost_card' } } }, 'Paid: C-1'],
  ] as const;
  const { url, seen } = await serve(() => cases[seen.length - 1][0]);
  const stack = await startStack({ packs: [writePack({ 'flow.yaml': FLOW })], env: { CHARGES_URL: url } });
  onTestFinished(() => stack.stop());
  for (const [, reply] of cases) {
    const chat = stack.conversation();
    await chat.say('pay');
    expect((await chat.say('yes')).payload.value).toEqual(reply);
  }
  expect((await http(`${stack.url}/api/v1/admin/outcomes`)).body).toEqual([]);
});

it("lets a pack's test script an error's body, and passes the checker", async () => {
  const script = { status: 402, body: { error: { decline_code: 'insufficient_funds', account: 7 } } };
  const turns = [
    { user: 'pay' },
    { user: 'yes', tools: { 'pay.charge': script }, reply: 'Account 7 has too little in it.' },
  ];
  const pack = writePack({ 'flow.yaml': FLOW, 'flow.test.yaml': { tests: [{ name: 'declined', turns }] } });
  expect(await turnkeep(['test', pack]).ended).toMatchObject({ code: 0 });
  expect(await turnkeep(['check', pack]).ended).toMatchObject({ code: 0 });
});

it.skipIf(!hasDatabaseServer)("fetches users' signing keys through HTTPS_PROXY", async () => {
  const { ca, issue } = await authority();
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = [await exportJWK(publicKey)];
  const [provider, proxy] = [
    await serve(() => ({ body: { keys } }), await issue('login')),
    await startProxy(),
  ];
  const gatewayOnly = {
    TURNKEEP_JWKS_URL: provider.url,
    TURNKEEP_JWT_AUDIENCE: 'chat',
    https_proxy: `http://${proxy.host}`,
    no_proxy: 'localhost',
    NODE_EXTRA_CA_CERTS: join(writePack({ 'ca.pem': ca }), 'ca.pem'),
  };
  const database = await sharedDatabase();
  const deployment = await deploy(database.url, undefined, { gatewayOnly });
  onTestFinished(() => deployment.stop().then(database.remove));
  const token = await signed({ sub: 'ann', aud: 'chat' }, privateKey, { alg: 'RS256' });
  expect(
    (await http(`${deployment.url}/api/v1/conversation/history/a`, undefined, bearer(token))).status,
  ).toBe(200);
  expect(proxy.tunnels).toContain(new URL(provider.url).host);
});
