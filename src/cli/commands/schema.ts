import { writeJson } from '../../data/json.ts';
import { packFileSchema, testFileSchema } from '../../authoring/pack-tests/file-schemas.ts';

export async function schema({ tests }: { tests?: boolean }): Promise<void> {
  console.log(writeJson(tests ? testFileSchema() : packFileSchema(), 2));
}
