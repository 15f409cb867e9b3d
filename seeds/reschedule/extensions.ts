import { unlessSet } from '../example-service.ts';
import { startAppointments } from './service.ts';

export default unlessSet('APPOINTMENTS_API_URL', 'example-appointments.json', startAppointments);
