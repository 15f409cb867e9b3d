import { unlessSet } from '../example-service.ts';
import { startPayments } from './service.ts';

export default unlessSet('PAYMENTS_API_URL', 'example-payments.json', startPayments);
