import { useState, type ReactNode } from 'react';
import { useRead } from '../api.ts';
import { remembered } from '../chat/playground-memory.ts';
import { GraphView } from '../flow/graph.tsx';
import { Inspector } from '../flow/inspector.tsx';
import type { FlowEdge, FlowNode } from '../flow/lay-out.ts';
import { PageHead } from '../parts/page-head.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import type { FlowGraph, Overview } from '../shapes.ts';
import { go, hrefOf, Link, useRoute } from '../shell/router.tsx';

export function Flow(): ReactNode {
  const { params } = useRoute();
  const overview = useRead<Overview>('admin/overview');
  const { intents = [], activeVersion } = overview.data ?? {};
  // With nothing asked for, it shows where the playground's conversation stands.
  const playground = remembered()?.place;
  const place =
    Object.keys(params).length === 0 && playground?.intent !== 'UNKNOWN' ? (playground ?? params) : params;
  const intent = place.intent ?? intents[0]?.code;
  const version = place.version ?? undefined;
  const graph = useRead<FlowGraph>(intent ? 'admin/config/graph' : null, { intent, version });
  const outdated = graph.data && activeVersion && graph.data.version !== activeVersion;

  const about = (
    <>
      {intents.find(({ code }) => code === intent)?.description ||
        'Each intent’s states, and the rules that move between them.'}
      {graph.data && ` · Version ${graph.data.version} `}
      {outdated && <Link href={hrefOf('flow', { intent })}>Show the active one</Link>}
    </>
  );
  return (
    <div className="page fill">
      <PageHead title="Flow" about={about}>
        {intent && (
          <label className="check">
            Intent
            <select
              value={intent}
              onChange={(event) =>
                go(hrefOf('flow', { intent: event.target.value, version: params.version }))
              }
            >
              {[...new Set([...intents.map(({ code }) => code), intent])].map((code) => (
                <option key={code}>{code}</option>
              ))}
            </select>
          </label>
        )}
      </PageHead>
      {intent ? (
        <Loaded read={graph}>
          {(data) => <Explorer key={`${data.version} ${data.intent}`} graph={data} state={place.state} />}
        </Loaded>
      ) : (
        <Loaded read={overview}>
          {() => <Empty title="No intents">Publish a pack with “turnkeep config apply”.</Empty>}
        </Loaded>
      )}
    </div>
  );
}

function Explorer({ graph, state }: { graph: FlowGraph; state: string | undefined }): ReactNode {
  const current = graph.nodes.find((node) => node.intent === graph.intent && node.state === state);
  const [chosen, choose] = useState<FlowNode | FlowEdge | undefined>(current);
  return (
    <div className="split flow">
      {graph.nodes.length > 0 ? (
        <GraphView {...{ graph, current, chosen, choose }} />
      ) : (
        <div className="card">
          <Empty title="No states">No row names a state of this intent.</Empty>
        </div>
      )}
      <Inspector {...{ graph, chosen, choose }} />
    </div>
  );
}
