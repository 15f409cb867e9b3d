import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A stand-in for an OpenTelemetry collector, which reads the few fields of OTLP that tests ask about. */
export async function startCollector() {
  const bodies: Buffer[] = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.url === '/v1/traces') bodies.push(body);
    response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    text: () => Buffer.concat(bodies).toString(),
    spans: () => bodies.flatMap((body) => fields(body, 1)).flatMap(spansOf),
    close: () => server.close().closeAllConnections(),
  };
}

function spansOf(resourceSpans: Buffer) {
  const service = attributes(fields(resourceSpans, 1)[0], 1)['service.name'];
  return fields(resourceSpans, 2)
    .flatMap((scope) => fields(scope, 2))
    .map((span) => {
      const [traceId, id, parent] = [1, 2, 4].map((number) => fields(span, number)[0]?.toString('hex'));
      return { service, traceId, id, parent, name: `${fields(span, 5)[0]}`, attributes: attributes(span, 9) };
    });
}

function attributes(message: Buffer, number: number) {
  return Object.fromEntries(
    fields(message, number).map((pair) => {
      const [value] = fields(pair, 2);
      return [`${fields(pair, 1)[0]}`, fields(value, 1)[0]?.toString() ?? fields(value, 3)[0]];
    }),
  );
}

/** Each value of one field of a protobuf message: a number for a varint, and otherwise its bytes. */
function fields(message: Buffer, number: number): any[] {
  const found = [];
  let at = 0;
  const varint = (): number => (message[at] < 128 ? message[at++] : message[at++] - 128 + 128 * varint());
  const bytes = (length: number) => message.subarray(at, (at += length));
  while (at < message.length) {
    const tag = varint();
    const type = tag & 7;
    const value = type === 0 ? varint() : bytes(type === 2 ? varint() : type === 1 ? 8 : 4);
    if (tag >> 3 === number) found.push(value);
  }
  return found;
}
