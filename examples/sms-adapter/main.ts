import { smsAdapter } from './adapter.ts';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

const url = await smsAdapter({
  turnkeepUrl: required('TURNKEEP_URL'),
  turnkeepKey: required('TURNKEEP_KEY'),
  webhookSecret: required('TURNKEEP_WEBHOOK_SECRET'),
  idSecret: required('SMS_ID_SECRET'),
  carrierUrl: required('CARRIER_URL'),
  carrierToken: required('CARRIER_TOKEN'),
}).listen({ host: process.env.HOST || '127.0.0.1', port: Number(process.env.PORT || 8090) });
console.log(`The carrier posts to ${url}/carrier, and Turnkeep to ${url}/turnkeep.`);
