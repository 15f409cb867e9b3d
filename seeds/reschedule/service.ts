import { byCustomer, ok, refusal, serve, type Service, type ServiceOptions } from '../example-service.ts';

export interface AppointmentService extends Service {
  moves: { id: string; slot: string }[];
  /** The slots that others have booked, each as `2027-03-01T13:00`. */
  taken: Set<string>;
}

/** By the day of the week, from Sunday. */
const TIMES = [
  [],
  ...Array<string[]>(3).fill(['13:00', '13:30', '14:00']),
  ['10:00', '11:00'],
  ['09:00', '10:00', '15:30'],
  ['09:00'],
];

export async function startAppointments(options?: ServiceOptions): Promise<AppointmentService> {
  const inDays = (days: number): string =>
    new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const appointment = (title: string, days: number) => ({
    id: `appt-${days}`,
    title,
    start: `${inDays(days)}T09:00`,
  });
  const appointments = byCustomer([appointment('Dentist', 3), appointment('Eye test', 12)], (n) =>
    appointment('Physiotherapy', 14 + n),
  );
  const moves: AppointmentService['moves'] = [];
  const taken = new Set<string>();
  const movedTo = (id: string): string | undefined => moves.findLast((move) => move.id === id)?.slot;
  const isTaken = (slot: string): boolean => taken.has(slot) || moves.some(({ id }) => movedTo(id) === slot);
  const service = await serve(
    {
      'GET /customers/:id/appointments': ({ id = '' }) =>
        appointments.has(id)
          ? ok(appointments.get(id)!.map((own) => ({ ...own, start: movedTo(own.id) ?? own.start })))
          : refusal(404, 'No such customer.'),
      'GET /appointments/:id/free': ({ day = '' }) => {
        const slots = (TIMES[new Date(day).getUTCDay()] ?? []).map((time) => `${day}T${time}`);
        return ok(slots.filter((slot) => !isTaken(slot)).map((slot) => ({ id: slot, start: slot })));
      },
      'PATCH /appointments/:id': ({ id = '', slot = '' }) => {
        const moved = [...appointments.values()].flat().find((known) => known.id === id);
        if (!moved) return refusal(404, 'No such appointment.');
        if (isTaken(slot)) return refusal(409, 'That time is taken.');
        moves.push({ id, slot });
        return ok({ ...moved, start: slot });
      },
    },
    options,
    { moves },
  );
  return { ...service, moves, taken };
}
