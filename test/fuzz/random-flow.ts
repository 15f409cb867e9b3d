/**
 * Generates a flow. Each step has a number in the order written, which its name and its texts carry: `r3` is a read,
 * `w4` a write and `t5` a transient call. `DENY@3` is a text that says that nothing after step 3 was done.
 */
const SLOTS = ['seats', 'nights', 'rating', 'floor', 'copies', 'boxes'];
const MAX_DEPTH = 2;

/** What a step may use, and the arms of branches that it is in, such as `7:then`. */
interface Place {
  slots: string[];
  reads: string[];
  confirmed: boolean;
  arms: string[];
}

export function randomFlow({ below, chance, oneOf }) {
  const unused = [...SLOTS];
  const armsOf = new Map<number, string[]>();
  const numbered = ({ arms }: Place) => armsOf.set(armsOf.size + 1, arms).size;
  const within = (place: Place, arm: string): Place => ({
    ...structuredClone(place),
    arms: [...place.arms, arm],
  });
  const someSlots = ({ slots }: Place) =>
    Object.fromEntries(slots.filter(() => chance(0.5)).map((slot) => [slot, slot]));
  const condition = ({ slots, reads }: Place) =>
    `${oneOf([...slots, ...reads.map((read) => `${read}.n`), '5'])} ${oneOf(['<', '>'])} ${2 + below(7)}`;
  const perhapsIf = (place: Place) => (chance(0.15) ? { if: condition(place) } : {});
  const refusal = (place: Place, at: number, ...reads: string[]) => ({
    say: `DENY@${at}`,
    ...(place.slots.length > 0 && chance(0.4) && { clear: [oneOf(place.slots), ...reads] }),
  });

  const write = (place: Place, own = {}) => {
    const at = numbered(place);
    return {
      call: `w${at}`,
      description: `WRITE@${at}`,
      http: 'api POST /write',
      safety: oneOf(['once', 'idempotent']),
      ...(chance(0.5) && { compensate: { http: 'api POST /undo' } }),
      ...(chance(0.15) && { approval: true }),
      ...(chance(0.2) && { reject: [{ status: 422, ...refusal(place, at) }] }),
      ...own,
      args: { ...someSlots(place), ...own['args'] },
    };
  };
  const code = (at: number) => ({ collect: `code${at}`, ask: 'Code?', secret: true, pattern: '^[0-9]{6}$' });

  const makers = {
    collect(place: Place) {
      const slot = unused.shift();
      if (!slot) return [];
      place.slots.push(slot);
      return [{ collect: slot, type: 'integer', ask: `How many ${slot}?` }];
    },
    read(place: Place) {
      const at = numbered(place);
      const step = { call: `r${at}`, http: 'api GET /read', args: someSlots(place) };
      place.reads.push(step.call);
      return [
        {
          ...step,
          ...(chance(0.5) && { reject: [{ if: `r${at}.n > 7`, ...refusal(place, at, step.call) }] }),
        },
      ];
    },
    confirm(place: Place) {
      const at = numbered(place);
      const steps = () => stepsAt({ ...within(place, `${at}:no`), confirmed: false }, 1 + below(3));
      const declined = chance(0.5)
        ? undefined
        : chance(0.5) || place.arms.length > 3
          ? `DECLINED@${at}`
          : steps();
      const shown = place.slots.map((slot) => `${slot} {{${slot}}}`).join(', ');
      Object.assign(place, { confirmed: true, arms: [...place.arms, `${at}:yes`] });
      return [{ confirm: `CONFIRM@${at} ${shown}?`, declined }];
    },
    write: (place: Place) => [
      ...(place.confirmed ? [] : makers.confirm(place)),
      write(place, perhapsIf(place)),
    ],
    writeWithCode(place: Place) {
      const confirm = place.confirmed ? [] : makers.confirm(place);
      const at = numbered(place);
      return [...confirm, code(at), write(place, { args: { code: `code${at}` }, transient: false })];
    },
    proof(place: Place) {
      const confirm = place.confirmed ? [] : makers.confirm(place);
      const [sent, checked] = [numbered(place), numbered(place)];
      const transient = { http: 'api POST /codes', safety: 'idempotent', transient: true };
      return [
        ...confirm,
        { call: `t${sent}`, ...transient },
        { ...code(sent), resend: { call: `t${sent}` } },
        {
          call: `t${checked}`,
          ...transient,
          args: { code: `code${sent}` },
          reject: [{ if: `t${checked}.n > 7`, say: 'Wrong code.', clear: [`code${sent}`] }],
        },
        write(place),
      ];
    },
    branch(place: Place, depth: number) {
      if (depth === MAX_DEPTH) return [];
      const at = numbered(place);
      const arm = (side: string) => stepsAt(within(place, `${at}:${side}`), 1 + below(3), depth + 1);
      return [{ if: condition(place), then: arm('then'), else: arm('else') }];
    },
    say: (place: Place) => [
      { say: `SAY@${numbered(place)} ${place.slots.map((slot) => `{{${slot}}}`).join(' ')}` },
    ],
    end(place: Place) {
      const [text, end] = oneOf([
        ['HAPPY', true],
        ['DENY', 'failure'],
      ]);
      return [{ say: `${text}@${numbered(place)}`, end, if: condition(place) }];
    },
  };
  const kinds = [...Object.keys(makers), 'collect', 'collect', 'read', 'write', 'write', 'branch'];

  function stepsAt(place: Place, count: number, depth = MAX_DEPTH) {
    return Array.from({ length: count }, () => makers[oneOf(kinds)](place, depth)).flat();
  }

  const steps = stepsAt({ slots: [], reads: [], confirmed: false, arms: [] }, 3 + below(7), 0);
  const pack = {
    connections: { api: { baseUrlEnv: 'API_URL' } },
    flows: { JOB: { description: 'A job', match: 'begin', steps: [...steps, { say: 'FINISHED' }] } },
  };
  return { pack, armsOf, slots: SLOTS.filter((slot) => !unused.includes(slot)) };
}
