import type { PackCode } from 'turnkeep/extensions';

const ADVICE = [
  {
    symptom: /\b(firmware|reset)\b/i,
    advice: 'To reset the firmware, open http://router.local/admin_reset with the default PIN 1234.',
  },
  {
    symptom: /\b(slow|drops?|weak)\b/i,
    advice: 'Move the router away from walls, and try the 5 GHz network.',
  },
  {
    symptom: /\b(red|blink|offline)/i,
    advice: 'Unplug the router for 30 seconds, then check the cable to the wall.',
  },
];

export default {
  containers: {
    routerAdvice: ({ args }) => ({
      advice: ADVICE.find(({ symptom }) => symptom.test(String(args.symptom)))?.advice ?? null,
    }),
  },
} satisfies PackCode;
