import { unlessSet } from '../example-service.ts';
import { startLimits } from './service.ts';

export default unlessSet('LIMITS_API_URL', 'example-limits.json', startLimits);
