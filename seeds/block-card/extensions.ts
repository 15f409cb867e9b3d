import { unlessSet } from '../example-service.ts';
import { startCards } from './service.ts';

export default unlessSet('CARDS_API_URL', 'example-cards.json', startCards);
