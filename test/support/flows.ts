import { onTestFinished } from 'vitest';
import { startCards } from '../../seeds/block-card/service.ts';
import { startPayments } from '../../seeds/payee-transfer/service.ts';
import { startAppointments } from '../../seeds/reschedule/service.ts';
import { loadPacks } from '../../src/config-repo/packs/load-packs.ts';
import { openToolbox } from '../../src/connectors/tools/toolbox.ts';
import { configOf, converse } from './in-memory.ts';

/** Saturday, 2 January 2027, at noon. */
export const NOW = Date.UTC(2027, 0, 2, 12);

export async function startServices(options = {}) {
  const [cards, payments, appointments] = await Promise.all([
    startCards(options),
    startPayments(options),
    startAppointments(options),
  ]);
  return {
    cards,
    payments,
    appointments,
    env: { CARDS_API_URL: cards.url, PAYMENTS_API_URL: payments.url, APPOINTMENTS_API_URL: appointments.url },
    close: () => Promise.all([cards.close(), payments.close(), appointments.close()]),
  };
}

const PATHS = ['seeds/block-card', 'seeds/payee-transfer', 'seeds/reschedule'];
let loaded;

/** The three example flows in memory, on their real services. */
export async function exampleFlows({ model, now = () => NOW, ...options }: any = {}) {
  const [config, { packs }] = await (loaded ??= Promise.all([
    configOf(...PATHS, 'seeds/loan'),
    loadPacks(PATHS),
  ]));
  const services = await startServices(options);
  const toolbox = await openToolbox(packs, { env: services.env });
  onTestFinished(async () => void (await Promise.all([toolbox.close(), services.close()])));
  const call = (_args, request) => toolbox.call(request, new AbortController().signal);
  const tools = Object.fromEntries([...config.toolByCode.values()].map(({ code }) => [code, call]));
  return { ...converse(config, { tools, model, now }), ...services };
}
