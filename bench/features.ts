/** Times each feature of the built package at a usual size and at ten times that. docs/reference/measurements.md gives the method. */
import { check, engine, test } from './features/authoring.ts';
import { publish } from './features/publishing.ts';
import { erase, records, replay } from './features/records.ts';
import { encryption, send, sensitive, webhook } from './features/sending.ts';
import { openSite } from './features/site.ts';
import { formatRow } from './features/sizes.ts';
import { stream } from './features/streaming.ts';
import { runMeasures } from './runner.ts';

await runMeasures({
  alone: { check, test, engine },
  served: { send, stream, records, replay, sensitive, publish, webhook, erase, encryption },
  open: openSite,
  heading: '| Feature | Usual size | Takes | Ten times | Takes | Ratio |\n|---|---|---|---|---|---|',
  format: formatRow,
});
