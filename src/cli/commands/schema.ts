import { packFileSchema, testFileSchema } from '../../authoring/pack-tests/file-schemas.ts';

export async function schema({ tests }: { tests?: boolean }): Promise<void> {
  console.log(JSON.stringify(tests ? testFileSchema() : packFileSchema(), null, 2));
}
