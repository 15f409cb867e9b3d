import { definePack } from 'turnkeep/extensions';
import { countOf } from './shelf.ts';

export default definePack({ tools: { 'shelf.count': ({ item }) => ({ count: countOf(String(item)) }) } });
